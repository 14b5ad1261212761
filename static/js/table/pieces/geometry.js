// Where everything stands. Lengths are in units, from the middle of the table. A unit is about a
// pixel on a phone, and the whole table grows with it. Below a pixel, text stops shrinking, and less is said.

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { bet: Point, button: Point, near: boolean }} Place `near` is the viewer's, and `button` is for a dealer's marker.
 * @typedef {ReturnType<typeof measure>} Geometry
 * @typedef {[across: number, down: number, betX: number, betY: number]} Spot
 *   A spot on the right-hand side, as fractions of the room there is, and its bet's offset.
 */

/**
 * @typedef {object} Shape
 * @property {Point} least
 * @property {Point} most
 * @property {Record<string, Spot>} spots
 * @property {string[]} sides For 2 to 10 seats, the spots up one side. An even count adds "top".
 */

/** On a phone the middle lies in a band between the upper and the lower seats. @type {Shape} */
const TALL = {
  least: { x: 360, y: 510 },
  most: { x: 430, y: 640 },
  spots: {
    near: [0, 1, 0, -84],
    lowest: [0.98, 0.94, -70, -54],
    lower: [1, 0.7, -76, 8],
    upper: [1, 0.2, -76, 16],
    corner: [0.86, 0.1, -78, 36],
    high: [0.41, 0, -20, 66],
    top: [0, 0, 0, 66],
  },
  sides: ["", "corner", "upper", "lower corner", "lower upper", "lower upper high", "lowest lower upper", "lowest lower upper high"],
};

/** Ten seats on a phone, where the top row needs a row's height to itself. @type {Shape} */
const TALLEST = {
  least: { x: 404, y: 580 },
  most: { x: 404, y: 680 },
  spots: { ...TALL.spots, upper: [1, 0.235, -76, 4], shoulder: [0.63, 0, -24, 72] },
  sides: [...TALL.sides, "lowest lower upper shoulder"],
};

/** A short phone, with few enough seats to give up height. @type {Shape} */
const SQUAT = {
  least: { x: 440, y: 440 },
  most: { x: 500, y: 520 },
  spots: { ...TALL.spots, upper: [1, 0.2, -76, 4] },
  sides: TALL.sides.slice(0, 5),
};

/** @type {Shape} */
const WIDE = {
  least: { x: 640, y: 410 },
  most: { x: 820, y: 490 },
  spots: {
    near: [0, 1, 0, -84],
    lowest: [0.6, 0.96, -26, -58],
    lower: [0.92, 0.76, -92, -12],
    low: [1, 0.62, -84, 26],
    side: [1, 0.5, -84, 10],
    upper: [0.9, 0.17, -88, 26],
    corner: [0.64, 0.04, -40, 68],
    high: [0.33, 0, 0, 66],
    shoulder: [0.42, 0, -30, 66],
    top: [0, 0, 0, 66],
  },
  sides: ["", "upper", "side", "lower corner", "lower upper", "lower upper high", "lowest side corner", "lowest low upper high", "lowest low upper shoulder"],
};

export const MOST_RING_SEATS = WIDE.sides.length + 1;
const LARGEST_UNIT_PX = 1.6;
const MARGIN = { side: 45, top: 45, bottom: 56 };

/**
 * @param {number} widthPx
 * @param {number} heightPx
 * @param {number} seatCount
 * @param {number} nearSeat The seat that is turned to the bottom.
 */
export function measure(widthPx, heightPx, seatCount, nearSeat) {
  const roomy = [WIDE, TALL, SQUAT, TALLEST].filter(({ sides }) => seatCount - 2 < sides.length);
  const { shape, unit, width, height } = fitStage(widthPx, heightPx, roomy);

  /** @type {(name: string, side: number) => Place} */
  function place(name, side) {
    const [across, down, betX, betY] = shape.spots[name];
    const near = name === "near";
    const x = side * across * (width / 2 - MARGIN.side);
    const y = MARGIN.top + down * (height - MARGIN.top - MARGIN.bottom) - height / 2;
    const button = near ? { x: 66, y: y + 17 } : { x: x - side * 45, y: y - 17 };
    return { x, y, near, button, bet: { x: x + side * betX, y: y + betY } };
  }

  const side = shape.sides[seatCount - 2].split(" ").filter(Boolean);
  const clockwise = [
    place("near", 1),
    ...side.map((name) => place(name, -1)),
    ...(seatCount % 2 ? [] : [place("top", 1)]),
    ...side.map((name) => place(name, 1)).reverse(),
  ];
  const places = clockwise.map((_, seat) => clockwise[(seat - nearSeat + seatCount) % seatCount]);
  const tall = shape !== WIDE;
  return { unit, width, height, tall, places, middle: { x: 0, y: tall ? -26 : -15 } };
}

/**
 * The shape that can be drawn largest, and its size in units.
 * @template {{ least: Point, most: Point }} S
 * @param {number} widthPx
 * @param {number} heightPx
 * @param {S[]} shapes
 */
export function fitStage(widthPx, heightPx, shapes) {
  /** @param {S} shape */
  const fit = ({ least }) => Math.min(widthPx / least.x, heightPx / least.y);
  const [shape] = [...shapes].sort((a, b) => fit(b) - fit(a));
  const unit = Math.min(fit(shape), LARGEST_UNIT_PX) || 1;
  return { shape, unit, width: Math.min(widthPx / unit, shape.most.x), height: Math.min(heightPx / unit, shape.most.y) };
}

/** Text has a least size, so on a table this small there is room for less of it. @param {Geometry} [geometry] */
export const isSmall = (geometry) => (geometry?.unit ?? 1) < 0.9;

/** For an element of the class `placed`. @type {(element: HTMLElement, at: Point) => void} */
export function put(element, { x, y }) {
  element.style.setProperty("--x", x.toFixed(1));
  element.style.setProperty("--y", y.toFixed(1));
}
