// Sizes the dataflow's boxes and labels, and has dagre place them.

import { Graph, layout } from "@dagrejs/dagre";
import type { EdgeLabel, GraphLabel, NodeLabel, Point } from "@dagrejs/dagre";
import type { Dataflow, DataflowEdge, DataflowNode } from "../src/graph";

export const lineHeight = 16;
const longestLine = 48;

export interface Line {
  text: string;
  style: string;
}

/** Lines of text, centred on a point. */
export interface Box extends Point {
  width: number;
  height: number;
  lines: Line[];
}

export interface Picture {
  width: number;
  height: number;
  nodes: { node: DataflowNode; box: Box }[];
  edges: { edge: DataflowEdge; box: Box; points: Point[] }[];
}

export type Measure = (text: string) => number;

function line(text: string | null, style: string, prefix = ""): Line[] {
  if (!text) return [];
  const shown = text.length > longestLine ? `${text.slice(0, longestLine - 1)}…` : text;
  return [{ text: prefix + shown, style }];
}

function nodeLines({ kind, label, names }: DataflowNode): Line[] {
  if (kind === "argument") return line(label, "value");
  return [...line(names.join(", "), "value"), ...line(label, "op")];
}

function edgeLines(edge: DataflowEdge, source: DataflowNode | undefined): Line[] {
  const isOnlyResult =
    source?.kind === "argument" || (source?.names[0] === edge.value && source.names.length === 1);
  return [
    ...line(isOnlyResult ? null : edge.value, "value"),
    ...line(edge.type, "written"),
    ...line(edge.foldedType, "folded", "→ "),
    ...line(edge.constant, "folded", "= "),
  ];
}

function boxAround(lines: Line[], measure: Measure, padding: number): Box {
  const width = Math.max(...lines.map(({ text }) => measure(text)), 0) + 2 * padding;
  return { x: 0, y: 0, width, height: lines.length * lineHeight + padding, lines };
}

export function layOut(dataflow: Dataflow, measure: Measure): Picture {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const size: GraphLabel = { nodesep: 16, edgesep: 12, ranksep: 36, marginx: 12, marginy: 12 };
  graph.setGraph(size);

  // dagre writes the positions into the objects that it is given.
  const nodes = dataflow.nodes.map((node) => {
    const box = { ...boxAround(nodeLines(node), measure, 12) };
    graph.setNode(String(node.id), box);
    return { node, box };
  });
  const edges = dataflow.edges.map((edge, index) => {
    const source = dataflow.nodes.find(({ id }) => id === edge.from);
    const text = boxAround(edgeLines(edge, source), measure, 3);
    const box = { ...text, labelpos: "c" as const, points: [] as Point[] };
    graph.setEdge(String(edge.from), String(edge.to), box, String(index));
    return { edge, box };
  });
  layout(graph);

  return {
    width: size.width ?? 0,
    height: size.height ?? 0,
    nodes,
    edges: edges.map(({ edge, box }) => ({ edge, box, points: box.points })),
  };
}
