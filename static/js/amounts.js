// Chips as people read and type them. Always in English form, to match the server's sentences.

const whole = new Intl.NumberFormat("en");
const tenths = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @type {(amount: number) => string} */
export const chips = (amount) => whole.format(amount);

/**
 * An amount for a small space.
 * @param {number} amount
 * @param {number} exactBelow Anything larger is rounded, as in "1.25M".
 * @param {number} [bigBlind] Given, the amount is in big blinds.
 */
export function fitted(amount, exactBelow, bigBlind) {
  if (!bigBlind) return (Math.abs(amount) < exactBelow ? whole : brief).format(amount);
  const blinds = amount / bigBlind;
  if (blinds > 0 && blinds < 0.05) return "<0.1 BB";
  return `${(Math.abs(blinds) < 100 ? tenths : brief).format(blinds)} BB`;
}

/**
 * What someone typed: "1,200", " 1 200 ", "1.5k" or "2,5 bb". Null if it is no amount.
 * @param {string} text
 * @param {number} bigBlind
 */
export function parseChips(text, bigBlind) {
  const typed = text.normalize("NFKC").toLowerCase().replace(/[\s'’_]/g, "");
  const [, digits, unit] = /^([\d.,]+)(k|m|bb)?$/.exec(typed) ?? [];
  if (!digits) return null;
  const grouped = !unit && /^\d{1,3}([.,]\d{2,3})*[.,]\d{3}$/.test(digits);
  const number = Number(grouped ? digits.replace(/[.,]/g, "") : digits.replace(",", "."));
  const amount = unit ? Math.round(number * ({ k: 1e3, m: 1e6 }[unit] ?? bigBlind)) : number;
  return Number.isSafeInteger(amount) ? amount : null;
}

/** @type {(place: number) => string} */
export const ordinal = (place) => place + (["st", "nd", "rd"][place - 1] ?? "th");
