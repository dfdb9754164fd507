// It does not import `vscode`, so that tests can call it directly.

export interface Change {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/** A character of a text, which is followed through edits. */
export class Anchor {
  offset = 0;
  /** Whether an edit has taken its whole line. It then stands where that was. */
  isLost = false;
  /** The line without the white space around it, and the character's place in that. */
  private line = "";
  private column = 0;

  /** Settles on the character of `line` nearest to `offset`. The line starts at `lineOffset`. */
  place(offset: number, line: string, lineOffset: number): void {
    const start = lineOffset + line.length - line.trimStart().length;
    this.line = line.trim();
    this.column = Math.max(0, Math.min(offset - start, this.line.length - 1));
    this.offset = start + this.column;
  }

  move({ rangeOffset, rangeLength, text }: Change): void {
    const end = rangeOffset + rangeLength;
    if (end <= this.offset) {
      this.offset += text.length - rangeLength;
    } else if (rangeOffset <= this.offset) {
      const start = this.offset - this.column;
      const takesLine = rangeOffset <= start && start + this.line.length <= end;
      // A reload from disk replaces all that lies between the first and the last change.
      const found = takesLine ? text.indexOf(this.line) : -1;
      const isKept = found >= 0 && found === text.lastIndexOf(this.line);
      this.offset = rangeOffset + (isKept ? found + this.column : 0);
      this.isLost ||= takesLine && !isKept;
    }
  }
}
