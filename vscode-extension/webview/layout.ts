// Sizes the dataflow's boxes and labels, and has dagre place them.

import { Graph, layout } from "@dagrejs/dagre";
import type { EdgeLabel, GraphLabel, NodeLabel, Point } from "@dagrejs/dagre";
import type { Dataflow, DataflowEdge, DataflowNode } from "../src/graph";

export const lineHeight = 16;
const longestLine = 32;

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
  nodes: { node: DataflowNode; box: Box; result?: DataflowEdge }[];
  edges: { edge: DataflowEdge; box: Box; points: Point[] }[];
}

export type Measure = (text: string) => number;

function line(text: string | null, style: string, prefix = ""): Line[] {
  if (!text) return [];
  const shown = text.length > longestLine ? `${text.slice(0, longestLine - 1)}…` : text;
  return [{ text: prefix + shown, style }];
}

function factLines(edge: DataflowEdge): Line[] {
  return [
    ...line(edge.type, "written"),
    ...line(edge.foldedType, "folded", "→ "),
    ...line(edge.constant, "folded", "= "),
  ];
}

function nodeLines({ kind, label, names, count }: DataflowNode): Line[] {
  if (kind === "argument") return line(label, "value");
  if (kind === "group") return line(label, "op", `${count ?? 0} × `);
  return [...line(names.join(", "), "value"), ...line(label, "op")];
}

function boxAround(lines: Line[], measure: Measure, padding: number): Box {
  const width = Math.max(...lines.map(({ text }) => measure(text)), 0) + 2 * padding;
  return { x: 0, y: 0, width, height: lines.length * lineHeight + padding, lines };
}

export function layOut(dataflow: Dataflow, measure: Measure): Picture {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const size: GraphLabel = { nodesep: 12, edgesep: 10, ranksep: 32, marginx: 12, marginy: 12 };
  graph.setGraph(size);

  // dagre writes the positions into the objects that it is given.
  const nodes = dataflow.nodes.map((node) => {
    // The type of an only result is written once, and not at each use.
    const result = dataflow.edges.find(({ from }) => from === node.id && node.names.length === 1);
    const lines = [...nodeLines(node), ...(result ? factLines(result) : [])];
    const box = { ...boxAround(lines, measure, 8) };
    graph.setNode(String(node.id), box);
    return { node, box, result };
  });
  const edges = dataflow.edges.map((edge, index) => {
    const isTold = nodes.some(
      ({ result }) => result?.value === edge.value && result.from === edge.from,
    );
    const lines = isTold ? [] : [...line(edge.value, "value"), ...factLines(edge)];
    const text = boxAround(lines, measure, isTold ? 0 : 3);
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
