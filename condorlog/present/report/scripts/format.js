// Times are milliseconds on the logs' own clock. Reading them as UTC keeps the browser's zone out of it.

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const dateOf = (time) => new Date(time).toISOString().slice(0, 10);
const clockOf = (time) => new Date(time).toISOString().slice(11, 19);
const momentOf = (time) => `${dateOf(time)} ${clockOf(time)}`;

function spanOf(first, last) {
  if (momentOf(first) === momentOf(last)) return momentOf(first);
  return `${momentOf(first)} to ${dateOf(first) === dateOf(last) ? clockOf(last) : momentOf(last)}`;
}

function durationOf(length) {
  for (const [unit, name] of [[DAY, "days"], [HOUR, "h"], [MINUTE, "min"]]) {
    if (length >= 2 * unit) return `${Math.round(length / unit)} ${name}`;
  }
  if (length === 0) return "under 1 s"; // most logs are stamped in whole seconds
  return `${Number((length / SECOND).toFixed(1))} s`;
}

const numberOf = new Intl.NumberFormat("en-US").format;
const counted = (n, noun) => `${numberOf(n)} ${noun}${n === 1 ? "" : "s"}`;
const naturally = new Intl.Collator("en", { numeric: true }).compare;
