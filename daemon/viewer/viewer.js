// The page around the genome view. Users' text only ever goes into text nodes.
import { GenomeView } from "./genome_view.js";

/**
 * @typedef {{name: string, link: string, live: boolean, bed: boolean, min: number, max: number}} HubTrack
 * @typedef {{name: string, bases: number, twoBit: string, position: string, publicHub: string, tracks: HubTrack[]}} Genome
 * @typedef {{name: string, preset: string, auroc: number | null, auprc: number | null, positives: number,
 *            source: string, window: number, damage: string}} Model
 * @typedef {{id: string, kind: string, name: string, state: string, stage: string, progress: number, error: string}} Job
 * @typedef {{server: string, genomes: Genome[], models: Model[], jobs: Job[]}} State
 * @typedef {{contig: string, start: number, end: number}} Place
 * @typedef {{count: number, cutoff: number, best: (Place & {score: number})[]}} Predictions
 * @typedef {{progress: number, firstPeak: Place | null, predictions: Predictions | null}} Survey
 */

const POLL_MS = 1000;
const FLANK = 6000;
const COLORS = { scores: "#0f766e", predictions: "#c2410c", peaks: "#1d4ed8", stored: "#6d28d9" };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement & HTMLInputElement} */ (document.getElementById(id));

const view = new GenomeView(byId("browser"));
const checkedTracks = new Set();
/** @type {State} */
let state = { server: "", genomes: [], models: [], jobs: [] };
/** The live track on show: its folder, its survey, where it opened, and the rank of the prediction stepped to. */
let live = { folder: "", survey: /** @type {Survey | null} */ (null), openedAt: "", rank: -1 };

/**
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Leaves a list alone while its content stays the same, which keeps the focus and open menus.
 * @param {string} id
 * @param {HTMLElement[]} children
 */
function fill(id, children) {
  const current = byId(id).children;
  const same = current.length === children.length && children.every((child, i) => child.isEqualNode(current[i]));
  if (!same) byId(id).replaceChildren(...children);
}

/** @param {number} number */
const grouped = (number) => number.toLocaleString("en-US");

/** @param {number | null} number */
const figure = (number) => number?.toFixed(3) ?? "–";

/** @param {Place} place */
const around = ({ contig, start, end }) => `${contig}:${Math.max(1, start - FLANK)}-${end + FLANK}`;

/** @param {string} url */
async function getJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  return response.json();
}

/** What the address's fragment names, or else the first of each. */
function selection() {
  const chosen = new URLSearchParams(location.hash.slice(1));
  const genome = state.genomes.find(({ name }) => name === chosen.get("genome")) ?? state.genomes.at(0);
  const model = state.models.find(({ name }) => name === chosen.get("model")) ?? state.models.at(0);
  return { genome, model, track: genome?.tracks.find((track) => track.live && track.name === model?.name) };
}

/**
 * @param {"genome" | "model"} kind
 * @param {string} name
 */
function select(kind, name) {
  const chosen = new URLSearchParams(location.hash.slice(1));
  chosen.set(kind, name);
  location.hash = chosen.toString();
}

/** @param {Job} job */
function jobItem(job) {
  const status = job.state === "running" && job.stage ? job.stage : job.state;
  const title = make("span", { className: "name" }, `${job.kind} ${job.name}`);
  const item = make(
    "li",
    {},
    make("div", { className: "row" }, title, make("small", { className: job.state }, status)),
  );
  if (job.state === "running") item.append(make("progress", { value: job.progress }));
  if (job.state === "failed") item.append(make("small", {}, job.error));
  return item;
}

/** @param {HubTrack} track */
function trackItem({ name }) {
  const onchange = () => {
    if (!checkedTracks.delete(name)) checkedTracks.add(name);
    void update();
  };
  const box = make("input", { type: "checkbox", defaultChecked: checkedTracks.has(name), onchange });
  return make("li", {}, make("label", {}, box, make("span", { className: "name", title: name }, name)));
}

/** @param {Model} model */
function modelItem({ name, auroc }) {
  const properties = {
    className: "row",
    ariaPressed: String(name === selection().model?.name),
    onclick: () => select("model", name),
  };
  return make(
    "li",
    {},
    make("button", properties, make("span", { className: "name", title: name }, name), make("span", {}, figure(auroc))),
  );
}

function drawSidebar() {
  const { genome } = selection();
  const size = (/** @type {number} */ bases) => `${grouped(Number((bases / 1e6).toPrecision(3)))} Mb`;
  const options = state.genomes.map(
    ({ name, bases }) => new Option(`${name} · ${size(bases)}`, name, name === genome?.name, name === genome?.name),
  );
  fill("genomes", genome ? options : [new Option("None yet")]);
  byId("genomes").disabled = !genome;
  fill("models", state.models.map(modelItem));
  fill("tracks", genome?.tracks.filter((track) => !track.live).map(trackItem) ?? []);
  fill("jobs", state.jobs.map(jobItem));
  byId("sharing").hidden = !genome;
  if (!genome) return;
  const hub = genome.publicHub || new URL(`${genome.name}/hub.txt`, location.href).href;
  if (byId("hub").value !== hub) byId("hub").value = hub;
  byId("hub-note").textContent = genome.publicHub
    ? "This genome is published."
    : "Whoever has this address can read all tracks. UCSC needs one that is public.";
}

function drawHeader() {
  const { genome, model, track } = selection();
  byId("no-genome").hidden = Boolean(genome);
  byId("no-model").hidden = !genome || Boolean(model);
  byId("browser").hidden = !genome;
  byId("model").hidden = !genome || !model;
  byId("guide-genome").textContent = genome?.name ?? "";
  for (const element of document.querySelectorAll(".server")) element.textContent = state.server;
  if (!model) return;
  const origin = `${model.preset}, trained on ${model.source || "given records"}`;
  byId("model-name").textContent = model.name;
  byId("model-origin").textContent =
    model.damage || (track ? origin : `${origin}. It has no live track; store one with cistream scan --name.`);
  const figures = {
    auROC: figure(model.auroc),
    auPRC: figure(model.auprc),
    Positives: grouped(model.positives),
    Window: `${grouped(model.window)} bp`,
  };
  fill(
    "model-figures",
    Object.entries(figures).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
  );
}

function drawStepper() {
  const { survey, rank } = live;
  const predictions = survey?.predictions;
  const best = predictions?.best ?? [];
  byId("stepper").hidden = !survey;
  byId("previous").disabled = rank <= 0;
  byId("next").disabled = rank + 1 >= best.length;
  byId("survey").hidden = Boolean(predictions);
  byId("survey").setAttribute("value", String(survey?.progress ?? 0));
  byId("cutoff").textContent = predictions
    ? `${grouped(predictions.count)} predictions score ${predictions.cutoff.toFixed(2)} or more (the top 0.5% of windows)`
    : "";
  let text = predictions ? `Step through the ${best.length} best predictions` : "Searching the genome for predictions";
  if (rank >= 0) {
    const { contig, start, end, score } = best[rank];
    text = `Prediction ${rank + 1} of the best ${best.length} · ${contig}:${grouped(start + 1)}-${grouped(end)} · score ${score.toFixed(2)}`;
  }
  byId("prediction").textContent = text;
}

/** @param {number} rank */
async function stepTo(rank) {
  const prediction = live.survey?.predictions?.best[rank];
  if (!prediction) return;
  live.rank = rank;
  drawStepper();
  await view.goTo(around(prediction));
}

/**
 * @param {Genome} genome
 * @param {HubTrack | undefined} scores
 * @returns {import("./genome_view.js").Track[]}
 */
function tracksToShow(genome, scores) {
  /** @type {(track: HubTrack) => [number, number]} */
  const rangeOf = ({ min, max }) => [Math.floor(Math.min(min, 0)), Math.ceil(Math.max(max, 0))];
  const tracks = [];
  if (scores)
    tracks.push({
      url: `${genome.name}/${scores.link}`,
      name: "Score",
      color: COLORS.scores,
      range: rangeOf(scores),
      height: 220,
    });
  if (live.survey?.firstPeak)
    tracks.push({ url: `${live.folder}/peaks.bb`, name: "Training peaks", color: COLORS.peaks });
  if (live.survey?.predictions)
    tracks.push({ url: `${live.folder}/predictions.bb`, name: "Predictions", color: COLORS.predictions });
  for (const track of genome.tracks.filter(({ live, name }) => !live && checkedTracks.has(name))) {
    tracks.push({
      url: `${genome.name}/${track.link}`,
      name: track.name,
      color: COLORS.stored,
      range: track.bed ? undefined : rangeOf(track),
      height: 90,
    });
  }
  return tracks;
}

async function drawGenome() {
  const { genome, track } = selection();
  const folder = genome && track ? `_viewer/${genome.name}/${track.link.split("/")[0]}/${track.name}` : "";
  const opening = folder !== live.folder;
  if (opening) live = { folder, survey: null, openedAt: "", rank: -1 };
  const shown = live;
  if (folder && !shown.survey?.predictions) shown.survey = await getJson(`${folder}/survey.json`);
  if (shown !== live) return;
  drawStepper();
  if (!genome) return;
  const firstPeak = shown.survey?.firstPeak;
  const reference = {
    name: genome.name,
    twoBitUrl: `${genome.name}/${genome.twoBit}`,
    aliasUrl: `_viewer/${genome.name}/aliases.txt`,
    position: firstPeak ? around(firstPeak) : genome.position,
  };
  await view.show(reference, tracksToShow(genome, track));
  if (opening) shown.openedAt = view.locus;
  // The best prediction is the place to start, unless the user has gone elsewhere meanwhile.
  if (shown.rank < 0 && shown.openedAt === view.locus) await stepTo(0);
}

async function update() {
  try {
    state = await getJson("state.json");
    drawSidebar();
    drawHeader();
    await drawGenome();
    byId("problem").hidden = true;
  } catch (error) {
    byId("problem").textContent =
      `The daemon could not be read (${error instanceof Error ? error.message : error}). Trying again.`;
    byId("problem").hidden = false;
  }
}

async function poll() {
  if (!document.hidden) await update();
  setTimeout(poll, POLL_MS);
}

byId("genomes").onchange = () => select("genome", byId("genomes").value);
byId("hub").onfocus = () => byId("hub").select();
byId("previous").onclick = () => stepTo(live.rank - 1);
byId("next").onclick = () => stepTo(live.rank + 1);
window.onhashchange = update;
void poll();
