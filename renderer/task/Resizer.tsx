import { useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';

const MIN_WIDTH = 440;

export function Resizer({ width, onResize }: { width: number; onResize(width: number): void }): ReactNode {
  const [isHeld, setHeld] = useState(false);
  const most = window.innerWidth - 200;
  const resize = (next: number): void => onResize(Math.round(Math.max(MIN_WIDTH, Math.min(most, next))));
  const grab = (event: PointerEvent): void => {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    setHeld(true);
  };
  const step = ({ key }: KeyboardEvent): void => {
    if (key === 'ArrowLeft' || key === 'ArrowRight') resize(width + (key === 'ArrowLeft' ? 40 : -40));
  };
  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label="Pane width"
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={MIN_WIDTH}
      aria-valuemax={most}
      className="hover:bg-accent/40 absolute inset-y-0 -left-0.5 z-10 w-1.5 cursor-col-resize"
      onPointerDown={grab}
      onPointerMove={(event) => isHeld && resize(window.innerWidth - event.clientX)}
      onLostPointerCapture={() => setHeld(false)}
      onKeyDown={step}
    />
  );
}
