// The script of the dataflow panel, whose page is in src/dataflow.ts.

import type { Dataflow, FromWebview, ToWebview } from "../src/graph";
import { draw } from "./draw";
import { layOut } from "./layout";
import type { Measure } from "./layout";
import { Zoom } from "./zoom";

const host = acquireVsCodeApi<{ depth: string }>();

function find<T extends HTMLElement>(selector: string, type: new () => T): T {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

const depth = find("#depth", HTMLInputElement);
const notice = find("#notice", HTMLElement);
const canvas = find("main", HTMLElement);
const zoom = new Zoom(canvas);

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

function showGraph(graph: Dataflow): void {
  notice.textContent = graph.truncated
    ? `Only the nearest ${graph.nodes.length} ops are shown.`
    : "";
  const picture = layOut(graph, measureInFontOf(canvas));
  canvas.replaceChildren(draw(picture, graph.focus, (node) => send({ kind: "jump", node })));
  zoom.showNewPicture();
}

function applyControls(): void {
  host.setState({ depth: depth.value });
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
if (saved) depth.value = saved.depth;
find("#in", HTMLElement).addEventListener("click", () => zoom.by(1.25));
find("#out", HTMLElement).addEventListener("click", () => zoom.by(0.8));
find("#fit", HTMLElement).addEventListener("click", () => zoom.fit());
document.addEventListener("change", applyControls);
applyControls();
