// The gestures of a user, in a VS Code window.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const patience = Number(process.env.TENSOR_LSP_PATIENCE ?? 180) * 1000;
const patiencePerGesture = 8_000;

/** Repeats `attempt` until it stops throwing. */
export async function eventually(attempt, limit = patience) {
  const deadline = Date.now() + limit;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

/** A busy VS Code drops gestures, so one is made again if its effect does not show. */
export function until(gesture, effect) {
  return eventually(async () => {
    await gesture();
    await eventually(effect, patiencePerGesture);
  });
}

/** As `until`, for a gesture that must not be made once it has had its effect. */
export function ensure(gesture, effect) {
  return until(() => effect().catch(gesture), effect);
}

/** Runs in the page. Gives the middle of `word` in an editor's line. */
function middleOfWord(line, word) {
  let offset = line.textContent.replaceAll("\u00a0", " ").indexOf(word) + (word.length >> 1);
  const texts = line.ownerDocument.createTreeWalker(line, globalThis.NodeFilter.SHOW_TEXT);
  while (offset >= texts.nextNode().length) offset -= texts.currentNode.length;
  const range = line.ownerDocument.createRange();
  range.setStart(texts.currentNode, offset);
  const { x, y, height } = range.getBoundingClientRect();
  return [x + 2, y + height / 2];
}

export class Workbench {
  constructor(page, workspace) {
    this.page = page;
    this.workspace = workspace;
    this.webview = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    page.setDefaultTimeout(patiencePerGesture);
  }

  read(name) {
    return fs.readFileSync(path.join(this.workspace, name), "utf8");
  }

  async textOf(selector, within = this.page) {
    const texts = await within.locator(selector).filter({ visible: true }).allTextContents();
    return texts.join("\n").replaceAll("\u00a0", " ");
  }

  /** An effect for `until` and `eventually`. */
  shows(selector, pattern, within) {
    return async () => assert.match(await this.textOf(selector, within), pattern);
  }

  count(selector) {
    return this.page.locator(selector).count();
  }

  async sees(selector, pattern, within) {
    await eventually(this.shows(selector, pattern, within));
  }

  hasSquiggle = async () => assert.ok(await this.count(".squiggly-warning"), "no squiggle");

  async seesSquiggle() {
    await eventually(this.hasSquiggle);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async open(name, content) {
    const file = this.page.locator(".explorer-folders-view").getByText(name, { exact: true });
    await until(
      () => file.dblclick(),
      async () => {
        await this.shows(".tab.active", new RegExp(name))();
        await this.shows(".view-line", content)();
      },
    );
  }

  async openModel() {
    await this.open("model.mlir", /@project/);
  }

  async closeAll() {
    await until(
      () => this.run("View: Close All Editors"),
      async () => assert.equal(await this.count(".tab"), 0),
    );
  }

  async showOnlyModel() {
    await this.closeAll();
    await this.openModel();
  }

  /** Of the first line that has `word`, in the first editor. */
  async placeOf(word) {
    const lines = this.page.locator(".editor-group-container").first().locator(".view-line");
    return lines.filter({ hasText: word }).first().evaluate(middleOfWord, word);
  }

  async click(word) {
    await this.press("Escape");
    await this.page.mouse.click(...(await this.placeOf(word)));
  }

  async hover(word) {
    await this.page.mouse.move(0, 0);
    await this.page.mouse.move(...(await this.placeOf(word)), { steps: 3 });
  }

  /** Types into the open quick input. */
  async fill(text) {
    await this.page.locator(".quick-input-box input").fill(text);
  }

  /** Chooses from the open quick pick. */
  async pick(label) {
    const focused = () => this.textOf(".quick-input-list .focused .label-name");
    await eventually(
      async () => assert.ok((await focused()).includes(label), label),
      patiencePerGesture,
    );
    await this.press("Enter");
  }

  async run(title) {
    await this.press("Escape");
    await this.runOnSelection(title);
  }

  /** Runs a command of ours with the cursor on `word`. */
  runAt(word, command, effect) {
    return until(async () => {
      await this.click(word);
      await this.run(`tensor-lsp: ${command}`);
    }, effect);
  }

  async runOnSelection(title) {
    await this.press("F1");
    await this.fill(`>${title}`);
    await this.pick(title);
  }

  /** Presses a button of a notification, which may have left the screen by now. */
  async answer(label) {
    await eventually(async () => {
      await this.run("Notifications: Show Notifications");
      await this.page
        .locator(".notifications-center")
        .getByRole("button", { name: label, exact: true })
        .click();
    });
    await this.press("Escape");
  }

  async told(pattern) {
    await until(
      () => this.run("Notifications: Show Notifications"),
      this.shows(".notification-list-item-message", pattern),
    );
  }

  async saves(name, text) {
    await until(
      () => this.press("Control+s"),
      () => assert.equal(this.read(name), text),
    );
  }

  /** Keeps a picture, if TENSOR_LSP_SCREENSHOTS names a folder. */
  async screenshot(name) {
    const folder = process.env.TENSOR_LSP_SCREENSHOTS;
    if (!folder) return;
    await sleep(700);
    await this.page.screenshot({ path: path.join(folder, `${name}.png`), timeout: patience });
  }
}
