// The server's custom requests, as docs/features.md gives them.

import { RequestType } from "vscode-languageclient/node";
import type { Position, Range, TextDocumentIdentifier, TextEdit } from "vscode-languageclient/node";
import type { Dataflow } from "./graph";

/** A place in a document, or the whole document if there is no position. */
export interface Target {
  textDocument: TextDocumentIdentifier;
  position?: Position;
}

/** The user's own compiler for a document. Without one, the command is empty. */
export interface Compiler {
  command: string[];
  /** Why it is not in use. */
  problem: string | null;
}

export const compilerRequest = new RequestType<Target, Compiler | null, void>(
  "tensor-lsp/compiler",
);

export interface ExplainParams extends Target {
  scope: "op" | "function";
}

export interface Step {
  pattern: string;
  op: string;
  range: Range;
  before: string;
  after: string;
}

export interface Reason {
  range: Range;
  message: string;
}

export interface Trace {
  subject: string;
  steps: Step[];
  omittedSteps: number;
  reasons: Reason[];
}

export interface PreviewParams extends Target {
  pipeline?: string;
  /** In place of passes: what the section of a dump at `position` changes. */
  section?: boolean;
}

export interface Preview {
  title: string;
  /** What to compare `text` with, if not the document. */
  before: string | null;
  text: string;
  diff: string;
  notes: string[];
}

export interface Pass {
  name: string;
  summary: string;
}

export type Scope = "op" | "selection" | "function" | "file" | "fixes";

export interface Rewritten {
  summary: string;
  edits: TextEdit[];
  notes: string[];
}

/** An input of the function at `position`. */
export interface SizeToSet extends Target {
  name: string;
}

export const rewriteRequest = new RequestType<
  Target & { range: Range; scope: Scope },
  Rewritten,
  void
>("tensor-lsp/rewrite");
export const specializeRequest = new RequestType<Target & { set: string[] }, Rewritten, void>(
  "tensor-lsp/specialize",
);
export const passesRequest = new RequestType<Target, Pass[], void>("tensor-lsp/passes");
export const explainRequest = new RequestType<ExplainParams, Trace, void>("tensor-lsp/explain");
export const previewRequest = new RequestType<PreviewParams, Preview, void>("tensor-lsp/preview");
export const followOpRequest = new RequestType<
  Target & { direction: "previous" | "next" },
  { uri: string; range: Range; message: string },
  void
>("tensor-lsp/followOp");
export const dataflowRequest = new RequestType<Target & { depth: number }, Dataflow | null, void>(
  "tensor-lsp/dataflow",
);

type Conversion = RequestType<{ uri: string }, { output: string }, void>;
export const fromBytecodeRequest: Conversion = new RequestType("mlir/convertFromBytecode");
export const toBytecodeRequest: Conversion = new RequestType("mlir/convertToBytecode");
