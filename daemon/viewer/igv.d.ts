// The daemon serves the npm package's module as igv.js.
export { default } from "igv";
