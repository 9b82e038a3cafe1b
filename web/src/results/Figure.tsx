// A figure that can be pointed at, or walked with the arrow keys, to read its values.

import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Drawing, Mark, Settings } from "../engine/api";
import { Button } from "../ui/Icon";

/** How near to a mark the pointer must be, in points. */
const REACH = 24;
/** A small figure is enlarged only so far, in pixels to the point. */
const MOST_ZOOM = 1.8;

/** As an image, an SVG can run nothing and fetch nothing. */
export function Picture({ drawing }: { drawing: Drawing }): VNode {
  const { svg, title, width, height } = drawing;
  const source = useMemo(() => `data:image/svg+xml,${encodeURIComponent(svg)}`, [svg]);
  return (
    <img
      loading="lazy"
      src={source}
      alt={title}
      width={Math.round(width * 4)}
      height={Math.round(height * 4)}
      draggable={false}
    />
  );
}

function nearest(marks: Mark[], x: number, y: number): number | null {
  const gap = (at: number, from: number, to: number): number => Math.max(from - at, 0, at - to);
  let [found, least]: [number | null, number] = [null, REACH];
  marks.forEach((mark, at) => {
    const distance = Math.hypot(gap(x, mark.x, mark.x + mark.width), gap(y, mark.y, mark.y + mark.height));
    if (distance < least) [found, least] = [at, distance];
  });
  return found;
}

const STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

interface Props {
  drawing: Drawing;
  /** Opens a fight of the cell that a mark stands for. */
  onOpen?(cell: Settings): void;
  children?: ComponentChildren;
}

export function Figure({ drawing, onOpen, children }: Props): VNode {
  const [at, setAt] = useState<number | null>(null);
  const [isTouch, setTouch] = useState(false);
  const { marks } = drawing;
  const mark = at === null ? undefined : marks[at];
  const open = onOpen && mark ? () => onOpen(mark.cell) : undefined;
  const point = (event: PointerEvent): void => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    setTouch(event.pointerType === "touch");
    const scale = drawing.width / box.width;
    setAt(nearest(marks, (event.clientX - box.left) * scale, (event.clientY - box.top) * scale));
  };
  const press = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (step) setAt(at === null ? 0 : (at + step + marks.length) % marks.length);
    else if (event.key === "Enter") open?.();
    else if (event.key === "Escape") setAt(null);
    else return;
    event.preventDefault();
  };
  return (
    <figure class="figure">
      <div
        class={open ? "canvas opens" : "canvas"}
        style={{ maxWidth: `${drawing.width * MOST_ZOOM}px` }}
        role="application"
        aria-label={`${drawing.title}. The arrow keys read its values.`}
        tabIndex={marks.length ? 0 : undefined}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={(event) => event.pointerType === "touch" || setAt(null)}
        onClick={() => isTouch || open?.()}
        onKeyDown={press}
        onBlur={() => isTouch || setAt(null)}
      >
        <Picture drawing={drawing} />
        <div role="status">
          {mark && (
            <Tip
              mark={mark}
              drawing={drawing}
              hint={open && !isTouch ? "Click for a fight, blow by blow" : ""}
            />
          )}
        </div>
      </div>
      {children && (
        <div class="row end tight">
          {open && isTouch && (
            <Button icon="story" look="quiet" onClick={open}>
              Blow by blow
            </Button>
          )}
          {children}
        </div>
      )}
    </figure>
  );
}

function Tip({ mark, drawing, hint }: { mark: Mark; drawing: Drawing; hint: string }): VNode {
  const [left, right] = [mark.x / drawing.width, (mark.x + mark.width) / drawing.width];
  const [top, bottom] = [mark.y / drawing.height, (mark.y + mark.height) / drawing.height];
  const share = (part: number): string => `${100 * part}%`;
  const middle = (left + right) / 2;
  const isHigh = top < 0.3;
  const place = {
    left: share(middle),
    top: share(isHigh ? bottom : top),
    // Shifted by its own place across the figure, it never leaves either edge.
    transform: `translate(${share(-middle)}, ${isHigh ? "12px" : "calc(-100% - 12px)"})`,
  };
  return (
    <>
      <div
        class={left === right && top === bottom ? "mark point" : "mark"}
        style={{
          left: share(left),
          top: share(top),
          width: share(right - left),
          height: share(bottom - top),
        }}
      />
      <div class="tip" style={place}>
        <strong>{[mark.panel, mark.series].filter(Boolean).join(" · ")}</strong>
        {mark.values.map(([label, value], at) => (
          <p key={at}>
            {label && `${label}: `}
            <b>{value}</b>
          </p>
        ))}
        {hint && <small>{hint}</small>}
      </div>
    </>
  );
}
