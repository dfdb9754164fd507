const [leastScale, greatestScale] = [0.1, 4];

/** The size of the picture in `canvas`. It fits until the user zooms. */
export class Zoom {
  private chosen?: number;

  constructor(private readonly canvas: HTMLElement) {
    new ResizeObserver(() => this.resize()).observe(canvas);
    canvas.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.by(Math.exp(-event.deltaY / 500), event);
      },
      { passive: false },
    );
    canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons === 1) canvas.scrollBy(-movementX, -movementY);
    });
  }

  /** What is at `point`, or else in the middle, stays there. */
  by(factor: number, point = this.middle()): void {
    const picture = this.canvas.querySelector("svg");
    if (!picture) return;
    const old = picture.getBoundingClientRect();
    const scale = (factor * old.width) / picture.viewBox.baseVal.width;
    this.chosen = Math.max(leastScale, Math.min(scale, greatestScale));
    this.resize();
    const now = picture.getBoundingClientRect();
    const growth = now.width / old.width;
    this.canvas.scrollBy(
      now.x + (point.x - old.x) * growth - point.x,
      now.y + (point.y - old.y) * growth - point.y,
    );
  }

  fit(): void {
    this.chosen = undefined;
    this.resize();
  }

  /** `scrollIntoView` would also scroll the frames around the page. */
  showNewPicture(): void {
    this.resize();
    const focus = this.canvas.querySelector(".focus")?.getBoundingClientRect();
    if (!focus) return;
    const { x, y } = this.middle();
    this.canvas.scrollBy(focus.x + focus.width / 2 - x, focus.y + focus.height / 2 - y);
  }

  private middle(): { x: number; y: number } {
    const { x, y, width, height } = this.canvas.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  }

  private resize(): void {
    const picture = this.canvas.querySelector("svg");
    if (!picture) return;
    const { width, height } = picture.viewBox.baseVal;
    const room = this.canvas.getBoundingClientRect();
    const scale = this.chosen ?? Math.min(1, room.width / width, room.height / height);
    picture.setAttribute("width", String(Math.floor(width * scale)));
    picture.setAttribute("height", String(Math.floor(height * scale)));
  }
}
