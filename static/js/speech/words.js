// What to say for a part of a page. Voices read 3/4 as a date and skip most signs, so maths is put into words.

// Whether a Korean word, or a number as it is read, ends in a consonant.
function endsClosed(text) {
  const last = text.trim().slice(-1);
  return /[가-힣]/.test(last) ? (last.charCodeAt(0) - 0xac00) % 28 > 0 : /[013678lmnr]/.test(last);
}

const PARTS = { 2: "half", 3: "third", 4: "quarter", 5: "fifth", 6: "sixth", 7: "seventh", 8: "eighth", 9: "ninth", 10: "tenth",
  11: "eleventh", 12: "twelfth", 100: "hundredth", 1000: "thousandth" };

function englishFraction(top, bottom) {
  const part = /^\d+$/.test(top) && PARTS[bottom];
  if (!part) return `${top} over ${bottom}`;
  return `${top} ${top === "1" ? part : `${part.replace(/f$/, "ve")}s`}`;
}

const PHRASES = {
  ko: {
    fraction: (top, bottom) => `${bottom}분의 ${top}`,
    and: (whole) => `${whole}${endsClosed(whole) ? "과" : "와"} `,
    power: (base, exponent) => `${base}의 ${{ 2: "", 3: "세" }[exponent] ?? exponent}제곱`,
    root: (inside, index) => (index ? `${index}제곱근 ${inside}` : `루트 ${inside}`),
    brackets: (inside) => ` 괄호 열고 ${inside} 괄호 닫고 `,
    unit: (name, power) => ({ "²": "제곱", "³": "세제곱" }[power] ?? "") + name,
    equals: (before) => `${before}${endsClosed(before) ? "은" : "는"} `,
  },
  en: {
    fraction: englishFraction,
    and: (whole) => `${whole} and `,
    power: (base, exponent) => `${base} ${{ 2: "squared", 3: "cubed" }[exponent] ?? `to the power of ${exponent}`}`,
    root: (inside, index) => `the ${{ "": "square", 3: "cube" }[index] ?? `${index}th`} root of ${inside}`,
    brackets: (inside) => ` open bracket ${inside} close bracket `,
    unit: (name, power, isOne) => ({ "²": "square ", "³": "cubic " }[power] ?? "") + name + (isOne ? "" : "s"),
    equals: (before) => `${before} equals `,
  },
};
const UNITS = {
  mm: { ko: "밀리미터", en: "millimetre" }, cm: { ko: "센티미터", en: "centimetre" }, m: { ko: "미터", en: "metre" },
  km: { ko: "킬로미터", en: "kilometre" }, mL: { ko: "밀리리터", en: "millilitre" }, L: { ko: "리터", en: "litre" },
  g: { ko: "그램", en: "gram" }, kg: { ko: "킬로그램", en: "kilogram" }, t: { ko: "톤", en: "tonne" },
  "°": { ko: "도", en: "degree" },
};
const BLANKS = { "□": { ko: "네모", en: "box" }, "○": { ko: "동그라미", en: "circle" }, "△": { ko: "세모", en: "triangle" } };
const SIGNS = {
  "+": { ko: "더하기", en: "plus" }, "−": { ko: "빼기", en: "minus" }, "×": { ko: "곱하기", en: "times" },
  "÷": { ko: "나누기", en: "divided by" }, "∶": { ko: "대", en: "to" }, "→": { ko: ",", en: "," },
  "<": { ko: "왼쪽이 더 작다", en: "is less than" }, ">": { ko: "왼쪽이 더 크다", en: "is greater than" },
  "=": { ko: "같다", en: "equals" }, "≤": { ko: "작거나 같다", en: "is at most" }, "≥": { ko: "크거나 같다", en: "is at least" },
};
const anyOf = (table) => new RegExp(`[${Object.keys(table).join("")}]`, "g");
// One letter is a unit only after a number, or where one is asked for.
const UNIT = /(?:([\d□]+ ?|몇 ?|many |halves |half |(?:third|quarter|th)s? )(m|L|g|t|°)|([\d□]+ ?|\b)(mm|cm|km|mL|kg|m(?=[²³])))([²³]?)(?![A-Za-z'’])/g;
const PLAIN_FRACTION = /(^|[^\w/.])(?:(\d+) )?([\d□]+)\/([\d□]+)(?![\d/])/g;
const KOREAN_COMPARISON = /(\d) ?([<>]) ?([\d.]*\d(?:[과와] \d+)?(?:분의 \d+)?)/g;

function readMaths(element, language) {
  const say = PHRASES[language];
  const parts = [...element.children].map((child) => readMaths(child, language));
  const [first, second] = parts;
  switch (element.localName) {
    case "mphantom": return "";
    case "mspace": return " ";
    case "mfrac": return say.fraction(...parts.map((part) => (/[+−×÷]/.test(part) ? `(${part})` : part)));
    case "msqrt": return say.root(parts.join(""), "");
    case "mroot": return say.root(first, second);
    case "mover": return first;
    case "mtr": return `${parts.join(" ")}\n`;
    case "msup": return /^[kcm]?m$/.test(first) && /^[23]$/.test(second) ? first + "²³"[second - 2] : say.power(first, second);
    default: return parts.length ? parts.reduce((said, part) => (part === "\u2064" ? say.and(nameBlanks(said, language)) : said + part)) : element.textContent;
  }
}

function read(node, language) {
  if (node.nodeType === Node.TEXT_NODE) return getComputedStyle(node.parentElement).whiteSpace === "normal" ? node.data.replace(/\s+/g, " ") : node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches("[aria-hidden=true], [data-speak]")) return "";
  const { display } = getComputedStyle(node);
  if (display === "none") return "";
  if (node.matches("svg, img, math[aria-label]")) return `\n${node.getAttribute("aria-label") ?? node.alt ?? ""}\n`;
  if (node.matches("math")) return readMaths(node, language);
  const inside = [...node.childNodes].map((child) => read(child, language)).join("");
  return display.startsWith("inline") && !node.matches("br") ? inside : `\n${inside}\n`;
}

const nameBlanks = (text, language) => text.replace(anyOf(BLANKS), (blank) => BLANKS[blank][language]);

function inWords(line, language) {
  const say = PHRASES[language];
  const withUnits = line
    .replace(PLAIN_FRACTION, (_, before, whole, top, bottom) => before + (whole ? say.and(whole) : "") + say.fraction(top, bottom))
    .replace(/([\d□○△)°²³]|\d ?[a-zA-Z]{1,2}|thirds?|ths?|half|halves|quarters?) - (?=[\d□○△(])/g, "$1 − ")
    .replace(/([\d□]) : (?=[\d□])/g, "$1 ∶ ")
    .replace(/(\d ?)km\/h\b/g, language === "ko" ? "$1킬로미터 매 시" : "$1kilometres per hour")
    .replace(UNIT, (_, before, letter, lead, letters, power) => {
      const amount = before ?? lead;
      return `${amount} ${say.unit(UNITS[letter ?? letters][language], power, amount.trim() === "1")}`;
    })
    .replace(/\(([^()]*[+−×÷][^()]*)\)/g, (_, inside) => say.brackets(inside));
  return nameBlanks(withUnits, language)
    .replace(KOREAN_COMPARISON, (all, left, sign, right) => (language === "ko" ? `${say.equals(left)}${right}보다 ${sign === "<" ? "작다" : "크다"}` : all))
    .replace(/(\S) *= */g, (_, before) => say.equals(before))
    .replace(anyOf(SIGNS), (sign) => ` ${SIGNS[sign][language]} `)
    .replace(/\s+/g, " ")
    .trim();
}

// Text with no words, such as a bare sum, is read in the page's language.
export function languageOf(parts) {
  const text = parts.map((part) => part.textContent + (part.querySelector("img")?.alt ?? "")).join(" ");
  if (/[가-힣]/.test(text)) return "ko";
  return /[A-Za-z]{3}/.test(text) || !document.documentElement.lang.startsWith("ko") ? "en" : "ko";
}

export function linesOf(parts, language) {
  const lines = parts.flatMap((part) => read(part, language).split("\n"));
  return lines.map((line) => inWords(line, language)).filter(Boolean);
}
