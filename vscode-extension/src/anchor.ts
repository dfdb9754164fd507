// It does not import `vscode`, so that tests can call it directly.

export interface Change {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

export interface Place {
  line: number;
  character: number;
}

/** Tells a line from the others: it is the one at `index` of `count` lines with this key. */
interface Clue {
  keyOf: (line: string) => string | undefined;
  key: string;
  index: number;
  count: number;
}

const header = /^\s*"?(?:\w+\.)*(?:func|named_sequence)\b.*?(?:@|sym_name = )("[^"]*"|[\w$.-]+)/;
const functionOf = (line: string): string | undefined => header.exec(line)?.[1];
const resultOf = (line: string): string | undefined => /^\s*(%[\w$.-]+)[^=]*=/.exec(line)?.[1];
const textOf = (line: string): string => line.trim();
const indentOf = (line: string): number => line.length - line.trimStart().length;

function rowsWith(lines: string[], keyOf: Clue["keyOf"], key: string): number[] {
  const rows: number[] = [];
  lines.forEach((line, row) => keyOf(line) === key && rows.push(row));
  return rows;
}

function clueTo(lines: string[], row: number, keyOf: Clue["keyOf"]): Clue | undefined {
  const key = keyOf(lines[row] ?? "");
  if (!key) return undefined;
  const rows = rowsWith(lines, keyOf, key);
  return { keyOf, key, index: rows.indexOf(row), count: rows.length };
}

/** If the number of namesakes has changed, nothing says which one is meant. */
function follow(lines: string[], { keyOf, key, index, count }: Clue): number | undefined {
  const rows = rowsWith(lines, keyOf, key);
  return rows.length === count ? rows[index] : undefined;
}

/** From `start` up to the next function. */
function bodyAt(lines: string[], start: number): string[] {
  const end = lines.findIndex((line, row) => row > start && functionOf(line));
  return lines.slice(start, end < 0 ? undefined : end);
}

/**
 * A character of a text, which is followed through edits. Once an edit has taken its line, that
 * is sought in the function of the same name, by its text or else by its result's name.
 */
export class Anchor {
  offset = 0;
  /** Whether `offset` has stopped meaning anything. */
  isLost = false;
  /** The size of the line without the white space around it, and the character's place in that. */
  private size = 0;
  private column = 0;
  private functionClue?: Clue;
  private lineClues: Clue[] = [];

  /** Settles on the character of `line` nearest to `offset`. The line starts at `lineOffset`. */
  place(offset: number, line: string, lineOffset: number): void {
    const start = lineOffset + indentOf(line);
    this.size = line.trim().length;
    this.column = Math.max(0, Math.min(offset - start, this.size - 1));
    this.offset = start + this.column;
  }

  move({ rangeOffset, rangeLength, text }: Change): void {
    const end = rangeOffset + rangeLength;
    if (end <= this.offset) {
      this.offset += text.length - rangeLength;
    } else if (rangeOffset <= this.offset) {
      const start = this.offset - this.column;
      this.isLost ||= rangeOffset <= start && start + this.size <= end;
      this.offset = rangeOffset;
    }
  }

  /** Notes how to find the line again. */
  remember(lines: string[], row: number): void {
    let start = row;
    while (start > 0 && !functionOf(lines[start] ?? "")) --start;
    const body = bodyAt(lines, start);
    this.functionClue = clueTo(lines, start, functionOf);
    this.lineClues = [textOf, resultOf, functionOf].flatMap(
      (keyOf) => clueTo(body, row - start, keyOf) ?? [],
    );
  }

  /** Where the line is now. If it is gone, `isLost` stays, and this is its function's line. */
  seek(lines: string[]): Place {
    const start = this.functionClue ? follow(lines, this.functionClue) : 0;
    if (start === undefined) throw new Error(`@${this.functionClue?.key ?? ""} is gone`);
    const body = bodyAt(lines, start);
    const row = this.lineClues.map((clue) => follow(body, clue)).find((at) => at !== undefined);
    if (row === undefined && !this.functionClue) throw new Error("the chosen line is gone");
    this.isLost = row === undefined;
    const line = body[row ?? 0] ?? "";
    const column = this.isLost ? 0 : Math.min(this.column, line.trim().length - 1);
    return { line: start + (row ?? 0), character: indentOf(line) + column };
  }
}
