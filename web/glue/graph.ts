// A drawn graph that pans and zooms. Nodes with the id `nK` can be picked, and are known by their number K. One
// with the id `nKkL` also has the key L, by which it is found again in the next drawing.

import { download } from "./files";
import type { Layout } from "./layout-worker";

const MARGIN = 12;
const LARGEST_FIT = 1.4;
/** Below this scale labels cannot be read, so a graph opens at the part that matters instead of whole. */
const SMALLEST_OPENING = 0.75;
const SCALE_OF_A_PART = 0.9;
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
  /** The fold that was clicked, and where its top was in the frame. */
  private anchor: { key: string; x: number; y: number; focused: boolean } | undefined;
  private readonly resizes = new ResizeObserver(() => this.moved || this.open());

  constructor(
    private readonly element: HTMLElement,
    onPick: (node: number) => void,
    onHover: (node: number | undefined) => void,
  ) {
    let dragged = 0;
    const pick = (event: Event, node: number): void => {
      this.holdOn((event.target as Element).closest<SVGElement>(".fold"), event instanceof KeyboardEvent);
      // While another graph is being laid out, the numbers are no longer those of this one.
      if (!this.job) onPick(node);
    };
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
      if (dragged < 5 && node !== undefined) pick(event, node);
    });
    element.addEventListener("pointerover", (event) => onHover(nodeAt(event)));
    element.addEventListener("pointerleave", () => onHover(undefined));
    element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    element.addEventListener("keydown", (event) => {
      const node = nodeAt(event);
      if (event.key === "Enter" && node !== undefined) pick(event, node);
      else this.onKey(event);
    });
    element.addEventListener("focusin", ({ target }) => {
      if (target instanceof SVGElement && target.matches(":focus-visible")) this.reveal([target]);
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
    if (this.job) return;
    this.applyMarks();
    if (name === "selected") this.reveal(this.nodes(".selected"));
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
      if (dot === this.dot) this.draw(layout);
      else this.layOut();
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
      const [, number, key] = /^n(\d+)(?:k(\d+))?$/.exec(node.id) ?? [];
      if (!number) continue;
      node.setAttribute("data-node", number);
      node.setAttribute("tabindex", "0");
      if (key) node.setAttribute("data-key", key);
    }
    // Graphviz has an order of its own. The Tab key should take a caller before its callees.
    const numbered = [...svg.querySelectorAll<SVGElement>("[data-node]")];
    numbered.sort((first, second) => Number(first.dataset.node) - Number(second.dataset.node));
    for (const node of numbered) node.parentNode!.append(node);
    for (const named of svg.querySelectorAll("[id]")) named.removeAttribute("id");
    const { width, height } = svg.viewBox.baseVal;
    svg.setAttribute("width", String(width));
    svg.setAttribute("height", String(height));
    [this.svg, this.saved] = [svg, layout.svg];
    this.element.replaceChildren(svg);
    this.applyMarks();
    if (this.returnToAnchor()) return;
    this.moved = false;
    this.open();
    this.reveal(this.nodes(".selected"));
  }

  private nodes(selector: string): SVGElement[] {
    return [...this.element.querySelectorAll<SVGElement>(selector)];
  }

  /** The rectangle around some nodes, from the corner of the frame. */
  private around(nodes: Element[]): DOMRect {
    const [frame, boxes] = [this.element.getBoundingClientRect(), nodes.map((node) => node.getBoundingClientRect())];
    const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
    const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
    return new DOMRect(left - frame.x, top - frame.y, right - left, bottom - top);
  }

  private holdOn(fold: SVGElement | null, byKey: boolean): void {
    this.anchor = undefined;
    if (!fold?.dataset.key) return;
    const box = this.around([fold]);
    this.anchor = { key: fold.dataset.key, x: box.x + box.width / 2, y: box.y, focused: byKey };
  }

  /** Puts what came out of a fold where the fold was, at the same scale, unless all can be shown at once. */
  private returnToAnchor(): boolean {
    const anchor = this.anchor;
    const [node] = anchor ? this.nodes(`[data-key="${anchor.key}"]`) : [];
    this.anchor = undefined;
    if (!anchor || !node) return false;
    this.place(this.view);
    if (anchor.focused) node.focus({ preventScroll: true });
    if (this.scaleOfWhole(node.ownerSVGElement!) >= SMALLEST_OPENING) return false;
    const box = this.around([node]);
    // A fold at the bottom opens downwards, so room is made below it.
    this.pan(anchor.x - box.x - box.width / 2, Math.min(anchor.y, this.element.clientHeight / 2) - box.y);
    return true;
  }

  private applyMarks(): void {
    for (const [name, nodes] of Object.entries(this.marks)) {
      const marked = new Set(nodes);
      for (const node of this.element.querySelectorAll<SVGElement>("[data-node]")) {
        node.classList.toggle(name, marked.has(Number(node.dataset.node)));
      }
    }
  }

  /** Brings the first of these nodes to the middle, unless one of them can be seen. */
  private reveal(nodes: Element[]): void {
    const [across, down] = [this.element.clientWidth, this.element.clientHeight];
    const boxes = nodes.map((node) => this.around([node]));
    const visible = (box: DOMRect): boolean => box.bottom > 0 && box.top < down && box.right > 0 && box.left < across;
    const [first] = boxes;
    if (!first || boxes.some(visible)) return;
    this.pan((across - first.width) / 2 - first.x, (down - first.height) / 2 - first.y);
  }

  private scaleOfWhole({ viewBox: { baseVal: { width, height } } }: SVGSVGElement): number {
    const [across, down] = [this.element.clientWidth, this.element.clientHeight];
    return Math.min((across - 2 * MARGIN) / width, (down - 2 * MARGIN) / height, LARGEST_FIT);
  }

  /** Shows it whole if it can be read so, and else the counterexample's path, or without one the first node. */
  private open(smallest: number = SMALLEST_OPENING): void {
    if (!this.svg) return;
    const { width, height } = this.svg.viewBox.baseVal;
    const [across, down] = [this.element.clientWidth, this.element.clientHeight];
    const [whole, fitsAcross] = [this.scaleOfWhole(this.svg), (across - 2 * MARGIN) / width];
    const scale = whole >= smallest ? Math.max(whole, 0.02) : Math.min(Math.max(fitsAcross, smallest), SCALE_OF_A_PART);
    this.place({ x: 0, y: 0, scale });
    const [path, failure] = [this.nodes(".path, .failure"), this.nodes(".failure")];
    const first = [...failure, ...path, ...this.nodes("[data-node='0']"), this.svg][0]!;
    const [wanted, needed] = [this.around(path.length > 0 ? path : [first]), this.around([first])];
    this.place({
      x: offset(across, width * scale, [wanted.left, wanted.right], [needed.left, needed.right]),
      y: offset(down, height * scale, [wanted.top, wanted.bottom], [needed.top, needed.bottom]),
      scale,
    });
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

type Stretch = [from: number, to: number];

/** Along one axis, where a drawing begins: `wanted` is centred as far as `needed` stays in and no room is wasted. */
function offset(room: number, size: number, wanted: Stretch, needed: Stretch): number {
  if (size <= room) return (room - size) / 2;
  const centred = (room - wanted[0] - wanted[1]) / 2;
  const holding = Math.max(Math.min(centred, room - 2 * MARGIN - needed[1]), 2 * MARGIN - needed[0]);
  return Math.min(Math.max(holding, room - MARGIN - size), MARGIN);
}

function nodeAt(event: Event): number | undefined {
  const node = (event.target as Element).closest<SVGElement>("[data-node]");
  return node ? Number(node.dataset.node) : undefined;
}
