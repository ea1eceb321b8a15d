// A drawn graph that pans and zooms. Nodes with the id `nK` can be picked, and are known by their number K.

import { download } from "./files";
import type { Layout } from "./layout-worker";

const MARGIN = 12;
const LARGEST_FIT = 1.4;
/** Below this scale labels cannot be read, so a graph opens at its top instead of whole. */
const SMALLEST_OPENING = 0.85;
const PATIENCE_MS = 1000;

/** Workers with nothing to do, kept because starting Graphviz takes longer than most layouts. */
const idle: Worker[] = [];

export class GraphCanvas {
  private svg: SVGSVGElement | undefined;
  private saved = "";
  private dot = "";
  private job: { worker: Worker; since: number } | undefined;
  private view = { x: 0, y: 0, scale: 1 };
  private moved = false;
  private marks: Record<string, number[]> = {};
  private readonly resizes = new ResizeObserver(() => this.moved || this.open());

  constructor(
    private readonly element: HTMLElement,
    onPick: (node: number) => void,
    onHover: (node: number | undefined) => void,
  ) {
    let dragged = 0;
    element.addEventListener("pointerdown", () => (dragged = 0));
    element.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      if (dragged < 5) return;
      element.setPointerCapture(event.pointerId);
      this.pan(event.movementX, event.movementY);
    });
    element.addEventListener("click", (event) => {
      const node = nodeAt(event);
      if (dragged < 5 && node !== undefined) onPick(node);
    });
    element.addEventListener("pointerover", (event) => onHover(nodeAt(event)));
    element.addEventListener("pointerleave", () => onHover(undefined));
    element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    element.addEventListener("keydown", (event) => {
      const node = nodeAt(event);
      if (event.key === "Enter" && node !== undefined) onPick(node);
      else this.onKey(event);
    });
    this.resizes.observe(element);
  }

  show(dot: string): void {
    this.dot = dot;
    if (this.job && performance.now() - this.job.since > PATIENCE_MS) this.abandon();
    if (!this.job) this.layOut();
  }

  /** Gives a class to these nodes and takes it from the others. */
  mark(name: string, nodes: Uint32Array): void {
    this.marks[name] = [...nodes];
    this.applyMarks();
    if (name === "selected") this.revealSelected();
  }

  zoom(factor: number, x: number = this.element.clientWidth / 2, y: number = this.element.clientHeight / 2): void {
    const scale = Math.min(4, Math.max(0.02, this.view.scale * factor));
    const ratio = scale / this.view.scale;
    this.moved = true;
    this.place({ x: x - (x - this.view.x) * ratio, y: y - (y - this.view.y) * ratio, scale });
  }

  fit(): void {
    this.moved = true;
    this.open(0);
  }

  save(name: string): void {
    if (this.saved) download(name, "image/svg+xml", this.saved);
  }

  destroy(): void {
    this.resizes.disconnect();
    this.abandon();
  }

  private abandon(): void {
    this.job?.worker.terminate();
    this.job = undefined;
  }

  private layOut(): void {
    const dot = this.dot;
    const worker = idle.pop() ?? new Worker(new URL("layout-worker.js", import.meta.url), { type: "module" });
    const listening = new AbortController();
    const finish = (layout: Layout): void => {
      listening.abort();
      if (this.job?.worker !== worker) return;
      if ("svg" in layout) idle.push(worker);
      else worker.terminate();
      this.job = undefined;
      this.draw(layout);
      if (dot !== this.dot) this.layOut();
    };
    const { signal } = listening;
    worker.addEventListener("message", ({ data }: MessageEvent<Layout>) => finish(data), { signal });
    worker.addEventListener("error", () => finish({ error: "Graphviz could not be fetched." }), { signal });
    this.job = { worker, since: performance.now() };
    this.element.setAttribute("aria-busy", "true");
    worker.postMessage(dot);
  }

  private draw(layout: Layout): void {
    this.element.removeAttribute("aria-busy");
    if ("error" in layout) {
      [this.svg, this.saved] = [undefined, ""];
      this.element.textContent = `The graph could not be drawn. ${layout.error}`;
      return;
    }
    const svg = new DOMParser().parseFromString(layout.svg, "image/svg+xml").querySelector("svg")!;
    // Graphviz titles everything with its internal name, which browsers would show as a tooltip.
    for (const title of svg.querySelectorAll("title")) title.remove();
    for (const node of svg.querySelectorAll(".node[id^=n]")) {
      if (/^n\d+$/.test(node.id)) node.setAttribute("data-node", node.id.slice(1));
    }
    for (const node of svg.querySelectorAll("[data-node]")) node.setAttribute("tabindex", "0");
    for (const named of svg.querySelectorAll("[id]")) named.removeAttribute("id");
    const { width, height } = svg.viewBox.baseVal;
    svg.setAttribute("width", String(width));
    svg.setAttribute("height", String(height));
    [this.svg, this.saved, this.moved] = [svg, layout.svg, false];
    this.element.replaceChildren(svg);
    this.applyMarks();
    this.open();
    this.revealSelected();
  }

  private applyMarks(): void {
    for (const [name, nodes] of Object.entries(this.marks)) {
      const marked = new Set(nodes);
      for (const node of this.element.querySelectorAll<SVGElement>("[data-node]")) {
        node.classList.toggle(name, marked.has(Number(node.dataset.node)));
      }
    }
  }

  private revealSelected(): void {
    const frame = this.element.getBoundingClientRect();
    const boxes = [...this.element.querySelectorAll(".selected")].map((node) => node.getBoundingClientRect());
    const visible = (box: DOMRect): boolean =>
      box.bottom > frame.top && box.top < frame.bottom && box.right > frame.left && box.left < frame.right;
    const [first] = boxes;
    if (!first || boxes.some(visible)) return;
    this.pan(frame.x + (frame.width - first.width) / 2 - first.x, frame.y + (frame.height - first.height) / 2 - first.y);
  }

  private open(smallest: number = SMALLEST_OPENING): void {
    if (!this.svg) return;
    const { width, height } = this.svg.viewBox.baseVal;
    const [across, down] = [this.element.clientWidth, this.element.clientHeight];
    const fitsAcross = (across - 2 * MARGIN) / width;
    const whole = Math.min(fitsAcross, (down - 2 * MARGIN) / height, LARGEST_FIT);
    const scale = Math.max(whole, Math.min(smallest, Math.max(fitsAcross, smallest / 2)), 0.02);
    this.place({ x: (across - width * scale) / 2, y: Math.max(MARGIN, (down - height * scale) / 2), scale });
  }

  private pan(right: number, down: number): void {
    this.moved = true;
    this.place({ ...this.view, x: this.view.x + right, y: this.view.y + down });
  }

  private place(view: typeof this.view): void {
    this.view = view;
    if (this.svg) this.svg.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const frame = this.element.getBoundingClientRect();
    // A pinch on a trackpad arrives as a wheel with Ctrl.
    if (!event.ctrlKey && !event.metaKey) return this.pan(-event.deltaX, -event.deltaY);
    const notch = Math.max(-25, Math.min(25, event.deltaY));
    this.zoom(Math.exp(-notch / 100), event.clientX - frame.x, event.clientY - frame.y);
  }

  private onKey(event: KeyboardEvent): void {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => this.pan(60, 0),
      ArrowRight: () => this.pan(-60, 0),
      ArrowUp: () => this.pan(0, 60),
      ArrowDown: () => this.pan(0, -60),
      "+": () => this.zoom(1.25),
      "-": () => this.zoom(0.8),
      "0": () => this.fit(),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}

function nodeAt(event: Event): number | undefined {
  const node = (event.target as Element).closest<SVGElement>("[data-node]");
  return node ? Number(node.dataset.node) : undefined;
}
