// Turns a laid-out dataflow into SVG. The user's text goes in only as text nodes.

import type { Point } from "@dagrejs/dagre";
import type { DataflowEdge, DataflowNode } from "../src/graph";
import { lineHeight } from "./layout";
import type { Box, Picture } from "./layout";

type Attributes = Record<string, string | number>;

function svg(tag: string, attributes: Attributes, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

function drawBox({ x, y, width, height, lines }: Box, radius: number): SVGElement[] {
  const top = y - ((lines.length - 1) * lineHeight) / 2;
  return [
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: radius }),
    ...lines.map(({ text, style }, row) =>
      svg("text", { x, y: top + row * lineHeight, class: style }, text),
    ),
  ];
}

/** A path from the first point to the last, with the corners between them rounded off. */
function curve(points: Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return segments.join(" ");
}

function arrowhead(id: string): SVGElement {
  const shape = { viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8 };
  const placement = { markerUnits: "userSpaceOnUse", orient: "auto" };
  return svg("marker", { id, ...shape, ...placement }, svg("path", { d: "M0,0 L8,4 L0,8 z" }));
}

function drawLine({ edge, points }: Picture["edges"][number]): SVGElement {
  const style = edge.folds ? "folds" : "plain";
  return svg("path", { d: curve(points), class: `edge ${style}`, "marker-end": `url(#${style})` });
}

function factsOf(edge: DataflowEdge): string {
  const facts = [
    `${edge.value} : ${edge.type}`,
    edge.foldedType && `folds to ${edge.foldedType}`,
    edge.constant && `is ${edge.constant}`,
  ];
  return facts.filter(Boolean).join("\n");
}

function drawLabel({ edge, box }: Picture["edges"][number]): SVGElement {
  return svg("g", { class: "label" }, svg("title", {}, factsOf(edge)), ...drawBox(box, 3));
}

function drawNode({ node, box, result }: Picture["nodes"][number], jump: () => void): SVGElement {
  const description = node.count
    ? `${node.count} × ${node.label}. Click to list them.`
    : `${node.label}, line ${node.range.start.line + 1}${node.folds ? ", folds" : ""}`;
  const element = svg(
    "g",
    { class: `node ${node.kind}`, role: "button", tabindex: 0, "aria-label": description },
    svg("title", {}, result ? `${description}\n${factsOf(result)}` : description),
    ...drawBox(box, node.kind === "argument" ? 16 : 5),
  );
  element.classList.toggle("folds", node.folds);
  element.addEventListener("click", jump);
  element.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") jump();
  });
  return element;
}

export function draw(
  picture: Picture,
  focus: number,
  jump: (node: DataflowNode) => void,
): SVGElement {
  const { width, height, edges } = picture;
  const nodes = picture.nodes.map((placed) => {
    const element = drawNode(placed, () => jump(placed.node));
    element.classList.toggle("focus", placed.node.id === focus);
    return element;
  });
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("defs", {}, arrowhead("plain"), arrowhead("folds")),
    ...edges.map(drawLine),
    ...edges.filter(({ box }) => box.lines.length > 0).map(drawLabel),
    ...nodes,
  );
}
