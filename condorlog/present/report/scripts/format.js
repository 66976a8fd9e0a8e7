// Times are milliseconds on the logs' own clock. Reading them as UTC keeps the browser's zone out of it.

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const dateOf = (time) => new Date(time).toISOString().slice(0, 10);
const clockOf = (time) => new Date(time).toISOString().slice(11, 19);
const momentOf = (time) => `${dateOf(time)} ${clockOf(time)}`;

/** Reads a date and time, a date, or a time on `day`. A date alone is `bareDate` of that day. NaN for anything else. */
function timeIn(text, day, bareDate) {
  const plain = text.trim().replace(/^(\d\d)\/(\d\d)\/(\d\d)\b/, "20$3-$1-$2"); // as the logs write it
  const found = /^(\d{4}-\d\d-\d\d)?[ T]*(?:(\d\d?):(\d\d)(?::(\d\d))?)?$/.exec(plain);
  if (!found || !plain) return NaN;
  const [, date = dateOf(day), hour, minute, second = "00"] = found;
  const moment = `${date} ${hour ? `${hour.padStart(2, "0")}:${minute}:${second}` : bareDate}`;
  const time = Date.parse(`${moment.replace(" ", "T")}Z`);
  return Number.isNaN(time) || momentOf(time) !== moment ? NaN : time; // some browsers take 30 February
}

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
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const naturally = new Intl.Collator("en", { numeric: true }).compare;
