import * as vscode from "vscode";
import { DiffTab } from "./diffs";
import type { Diff } from "./diffs";
import { atCursor, wholeFile } from "./documents";
import { Follower } from "./follower";
import { asComment, inform, showNotes } from "./messages";
import { askForPasses } from "./passes";
import { passesRequest, previewRequest } from "./protocol";
import type { PreviewParams } from "./protocol";
import type { Server } from "./server";

const lastPipelineKey = "lastPipeline";

type Result = Diff & { notes: string[] };

/** A diff that follows the edits of its source. */
class PreviewTab implements vscode.Disposable {
  private readonly tab: DiffTab;
  private follower?: Follower<Result>;

  constructor(
    private readonly server: Server,
    name: string,
  ) {
    this.tab = new DiffTab(name);
  }

  async show(params: PreviewParams): Promise<void> {
    let shown: Result;
    const follower = new Follower<Result>(this.server, params, {
      isSeen: () => this.tab.isSeen(),
      fetch: async ({ target, document, token }) => {
        const written = document.getText();
        const preview = await this.server.request(previewRequest, { ...params, ...target }, token);
        return { ...preview, before: preview.before ?? written, after: preview.text };
      },
      update: async (result) => {
        // A note whose line has moved is no news.
        if (result.notes.length > shown.notes.length) showNotes(result.notes);
        await this.tab.update(follower.uri, (shown = result));
      },
      fail: (reason): Promise<void> => {
        const text = asComment(reason);
        return this.tab.update(follower.uri, { title: shown.title, before: text, after: text });
      },
    });
    shown = await follower.start();
    this.follower?.dispose();
    this.follower = follower;
    if (shown.before === shown.after) {
      inform(`Nothing changes under ${shown.title}.`);
      await this.tab.close();
    } else {
      await this.tab.show(follower.uri, shown);
    }
    showNotes(shown.notes);
  }

  dispose(): void {
    this.follower?.dispose();
  }
}

/** What canonicalization or a pass pipeline would do, in the diff editor. */
export class Previews implements vscode.Disposable {
  private readonly canonical: PreviewTab;
  private readonly passes: PreviewTab;

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {
    this.canonical = new PreviewTab(server, "canonical");
    this.passes = new PreviewTab(server, "passes");
  }

  show(params: PreviewParams): Promise<void> {
    return (params.pipeline || params.section ? this.passes : this.canonical).show(params);
  }

  async askForPipeline(editor: vscode.TextEditor): Promise<void> {
    const known = await this.server.request(passesRequest, wholeFile(editor));
    const pipeline = await askForPasses(
      known,
      this.memory.get(lastPipelineKey, "cse,canonicalize"),
    );
    if (!pipeline) return;
    await this.memory.update(lastPipelineKey, pipeline);
    const choice = await vscode.window.showQuickPick(
      [
        { label: "The function at the cursor", target: atCursor(editor) },
        { label: "The whole file", target: wholeFile(editor) },
      ],
      { title: "Run it on" },
    );
    if (choice) await this.show({ ...choice.target, pipeline });
  }

  dispose(): void {
    this.canonical.dispose();
    this.passes.dispose();
  }
}
