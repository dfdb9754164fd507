// What the extension and the dataflow webview say to each other.

import type { Range } from "vscode-languageclient";

export interface DataflowMember {
  kind: "cast" | "argument" | "constant" | "op" | "unknown" | "group";
  label: string;
  names: string[];
  range: Range;
  folds: boolean;
}

export interface DataflowNode extends DataflowMember {
  id: number;
  /** Of a group. */
  count?: number;
  members?: DataflowMember[];
}

export interface DataflowEdge {
  from: number;
  to: number;
  value: string;
  type: string;
  foldedType: string | null;
  constant: string | null;
  folds: boolean;
}

export interface Dataflow {
  focus: number;
  nodes: DataflowNode[];
  edges: DataflowEdge[];
  truncated: boolean;
}

export type ToWebview = { kind: "graph"; graph: Dataflow } | { kind: "notice"; text: string };

export type FromWebview = { kind: "draw"; depth: number } | { kind: "jump"; node: DataflowNode };
