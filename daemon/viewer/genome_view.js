// The igv.js panel, told what to show and left to work out what has changed.
import igv from "./igv.js";

/**
 * @typedef {{name: string, twoBitUrl: string, aliasUrl: string, position: string}} Reference
 * @typedef {{url: string, name: string, color: string, range?: [number, number], height?: number}} Track
 */

export class GenomeView {
  #element;
  /** @type {import("igv").Browser | undefined} */
  #browser;
  #twoBitUrl = "";
  /** @type {Map<string, Parameters<import("igv").Browser["removeTrack"]>[0]>} */
  #loaded = new Map();
  /** @type {Promise<unknown>} igv.js cannot make two changes at once. */
  #latest = Promise.resolve();

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * @param {Reference} reference
   * @param {Track[]} tracks from the top
   */
  show(reference, tracks) {
    return this.#inTurn(async () => {
      const browser = await this.#open(reference);
      for (const [url, track] of this.#loaded) {
        if (tracks.some((wanted) => wanted.url === url)) continue;
        browser.removeTrack(track);
        this.#loaded.delete(url);
      }
      for (const [order, track] of tracks.entries()) {
        if (!this.#loaded.has(track.url)) this.#loaded.set(track.url, await browser.loadTrack(configOf(track, order)));
      }
    });
  }

  /** @param {string} locus as igv.js writes it */
  goTo(locus) {
    return this.#inTurn(async () => this.#browser?.search(locus));
  }

  get locus() {
    return String(this.#browser?.currentLoci());
  }

  /** @param {() => Promise<unknown>} change */
  #inTurn(change) {
    this.#latest = this.#latest.then(change, change);
    return this.#latest;
  }

  /** @param {Reference} reference */
  async #open(reference) {
    if (this.#browser && this.#twoBitUrl === reference.twoBitUrl) return this.#browser;
    if (this.#browser) igv.removeBrowser(this.#browser);
    this.#browser = undefined;
    this.#loaded.clear();
    const config = {
      reference: {
        id: reference.name,
        twoBitURL: reference.twoBitUrl,
        aliasURL: reference.aliasUrl,
        wholeGenomeView: false,
      },
      locus: reference.position,
      // These three would call other hosts.
      loadDefaultGenomes: false,
      search: false,
      queryParametersSupported: false,
      showIdeogram: false,
      showCenterGuideButton: false,
      showCursorTrackingGuideButton: false,
      showMultiSelectButton: false,
      showSampleNameButton: false,
      showTrackLabelButton: false,
    };
    // The package's types lack some options that its code takes.
    this.#browser = await igv.createBrowser(this.#element, /** @type {never} */ (config));
    this.#twoBitUrl = reference.twoBitUrl;
    return this.#browser;
  }
}

/**
 * @param {Track} track
 * @param {number} order
 */
function configOf({ url, name, color, range, height }, order) {
  const shared = { url, name, color, order, removable: false };
  if (!range)
    return /** @type {never} */ ({ ...shared, format: "bigbed", type: "annotation", height: 56, visibilityWindow: -1 });
  const [min, max] = range;
  return /** @type {never} */ ({
    ...shared,
    format: "bigwig",
    type: "wig",
    min,
    max,
    height,
    altColor: "#b6c2d1",
    windowFunction: "max",
  });
}
