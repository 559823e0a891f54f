/** From a cell's edge into the gap of 16 px that the grid leaves round it. */
const INTO_GAP = 10;
const CORNER_RADIUS = 6;

type Point = [x: number, y: number];

/** Where a line meets a node's right side, and the cell of the grid that holds the node. */
export type Place = { x: number; y: number; cell: { top: number; right: number; bottom: number } };

/** The corners of a line that keeps to the gaps between cells, and so crosses no card. */
export function routeBetween(from: Place, to: Place, rowTops: number[], shift: number): Point[] {
  const gap = INTO_GAP - shift;
  const [leaves, arrives] = [from.cell.right + gap, to.cell.right + gap];
  if (leaves === arrives) {
    return [
      [from.x, from.y],
      [leaves, from.y],
      [leaves, to.y],
      [to.x, to.y],
    ];
  }
  // It changes column above the row that both are in, or else right below the upper one, which may be between columns.
  const upper = from.cell.top < to.cell.top ? from.cell : to.cell;
  const rowTop = from.cell.top === to.cell.top ? upper.top : Math.min(...rowTops.filter((top) => top >= upper.bottom));
  const across = rowTop - gap;
  return [
    [from.x, from.y],
    [leaves, from.y],
    [leaves, across],
    [arrives, across],
    [arrives, to.y],
    [to.x, to.y],
  ];
}

function towards([x, y]: Point, [otherX, otherY]: Point): string {
  const step = (distance: number): number => Math.sign(distance) * Math.min(CORNER_RADIUS, Math.abs(distance) / 2);
  return `${x + step(otherX - x)} ${y + step(otherY - y)}`;
}

/** An SVG path with rounded corners. */
export function pathThrough(points: Point[]): string {
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (before === undefined) return `M${point}`;
    return after === undefined ? `L${point}` : `L${towards(point, before)}Q${point} ${towards(point, after)}`;
  });
  return steps.join("");
}
