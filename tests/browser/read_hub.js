// Parses a hub with @gmod/ucsc-hub, and reads a region of each bigWig at every zoom level with @gmod/bbi. Prints JSON.
//   node read_hub.js HUB_URL_OR_PATH CONTIG START END
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { BigWig } from "@gmod/bbi";
import { SingleFileHub } from "@gmod/ucsc-hub";
import { LocalFile, RemoteFile } from "generic-filehandle2";

const [place, contig, start, end] = process.argv.slice(2);
const isRemote = place.startsWith("http:");
const base = isRemote ? new URL(place) : pathToFileURL(place);
const hub = new SingleFileHub(isRemote ? await (await fetch(base)).text() : await readFile(base, "utf8"));

const tracks = {};
for (const [id, { data }] of Object.entries(hub.tracks.data)) {
  const url = new URL(data.bigDataUrl, base);
  tracks[id] = { ...data, url: isRemote ? url.href : url.pathname, levels: [] };
  if (data.type !== "bigWig") continue;
  const file = new BigWig({ filehandle: isRemote ? new RemoteFile(url.href) : new LocalFile(url.pathname) });
  const { zoomLevels } = await file.getHeader();
  // A reader picks the coarsest level that is at most twice the bases per pixel.
  for (const basesPerSpan of [1, ...zoomLevels.map((level) => level.reductionLevel)]) {
    const features = await file.getFeatures(contig, Number(start), Number(end), { basesPerSpan });
    tracks[id].levels.push(
      features.map((f) => [f.start, f.end, f.score, f.minScore ?? f.score, f.maxScore ?? f.score]),
    );
  }
}
console.log(JSON.stringify({ hub: hub.hubData.data, genome: hub.genome.data, tracks }));
