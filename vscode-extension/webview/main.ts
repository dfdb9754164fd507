// The script of the dataflow panel, whose page is in src/dataflow.ts.

import type { Dataflow, FromWebview, ToWebview } from "../src/graph";
import { draw } from "./draw";
import { layOut } from "./layout";
import type { Measure } from "./layout";

const host = acquireVsCodeApi<{ depth: string; fit: boolean }>();

function find<T extends HTMLElement>(selector: string, type: new () => T): T {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

const depth = find("#depth", HTMLInputElement);
const fit = find("#fit", HTMLInputElement);
const notice = find("#notice", HTMLElement);
const canvas = find("main", HTMLElement);

function send(message: FromWebview): void {
  host.postMessage(message);
}

function measureInFontOf(element: HTMLElement): Measure {
  const context = document.createElement("canvas").getContext("2d");
  if (!context) throw new Error("Text cannot be measured");
  const { fontSize, fontFamily } = getComputedStyle(element);
  context.font = `${fontSize} ${fontFamily}`;
  return (text) => context.measureText(text).width;
}

/** `scrollIntoView` would also scroll the frames around the page. */
function centreOnFocus(): void {
  const focus = canvas.querySelector(".focus")?.getBoundingClientRect();
  if (!focus) return;
  const view = canvas.getBoundingClientRect();
  canvas.scrollBy(
    focus.x - view.x + (focus.width - view.width) / 2,
    focus.y - view.y + (focus.height - view.height) / 2,
  );
}

function showGraph(graph: Dataflow): void {
  notice.textContent = graph.truncated
    ? `Only the nearest ${graph.nodes.length} ops are shown.`
    : "";
  const picture = layOut(graph, measureInFontOf(canvas));
  canvas.replaceChildren(draw(picture, graph.focus, ({ range }) => send({ kind: "jump", range })));
  centreOnFocus();
}

function applyControls(): void {
  host.setState({ depth: depth.value, fit: fit.checked });
  canvas.classList.toggle("fit", fit.checked);
  send({ kind: "draw", depth: depth.valueAsNumber });
}

window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  if (data.kind === "graph") {
    showGraph(data.graph);
  } else {
    notice.textContent = data.text;
    canvas.replaceChildren();
  }
});

// VS Code loads the page anew each time its tab comes to the front.
const saved = host.getState();
if (saved) [depth.value, fit.checked] = [saved.depth, saved.fit];
document.addEventListener("change", applyControls);
applyControls();
