// Finds the formulas of the numbers that a script computes. instrument.h sends its arithmetic here.
//
// A number that depends on the frame is a Traced. It has a value for one arbitrary frame, and a formula in
// postfix notation, such as "seconds 2 *".

const $trace = (globalThis.$trace = (() => {
  const kMaxFormulaLength = 20000;
  const native = Object.fromEntries(Object.getOwnPropertyNames(Math).map((name) => [name, Math[name]]));
  let phase; // It is "start", "earlier" for the one run that stands for all earlier frames, or "frame".
  let decisions = [];
  const conditions = [];

  class Traced extends Number {
    constructor(value, formula) {
      super(value);
      if (formula.length > kMaxFormulaLength) throw new RangeError("a formula that is too long for a port");
      this.formula = formula;
    }

    // Both outcomes of a condition are traced, each in a run of its own.
    decide() {
      if (phase === "earlier") return this != 0;
      if (!conditions.includes(this.formula)) conditions.push(this.formula);
      return decisions[conditions.indexOf(this.formula)] ?? false;
    }

    toJSON() { return this.formula; }
  }

  const isTraced = (value) => value instanceof Traced;
  const isNumeric = (value) => isTraced(value) || typeof value === "number" || typeof value === "boolean";
  const traces = (operands) => operands.some(isTraced) && operands.every(isNumeric);
  const plain = (value) => (isTraced(value) ? value.valueOf() : value);
  const apply = (name, value, ...operands) =>
    new Traced(+value, [...operands.map((each) => (isTraced(each) ? each.formula : String(+each))), name].join(" "));

  const operators = {
    "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b,
    "**": (a, b) => a ** b, "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
    "==": (a, b) => a == b, "!=": (a, b) => a != b, "===": (a, b) => a === b, "!==": (a, b) => a !== b,
  };

  function calculate(operator, a, b) {
    const value = operators[operator](plain(a), plain(b));
    if (!traces([a, b])) return value;
    if ((operator === "*" && (a === 0 || b === 0)) || (operator === "/" && a === 0)) return 0;
    if (b === { "+": 0, "-": 0, "*": 1, "/": 1 }[operator]) return a;
    if (a === { "+": 0, "*": 1 }[operator]) return b;
    if (operator === "/" && b === 1000 && a.formula.endsWith(" 1000 *")) return new Traced(value, a.formula.slice(0, -7));
    return apply(operator === "**" ? "pow" : operator, value, a, b);
  }

  for (const name of "abs acos asin atan ceil cos exp floor log log2 round sign sin sqrt tan tanh trunc".split(" ")) {
    Math[name] = (x) => (!isTraced(x) ? native[name](x)
      : name === "floor" && /^\w*(width|height)\d*$/i.test(x.formula) ? x : apply(name, native[name](x), x));
  }
  for (const name of ["atan2", "pow", "min", "max"]) {
    const ofTwo = (a, b) => (!traces([a, b]) ? native[name](a, b)
      : name === "max" && b === 1 && /^\w*(width|height)\d*$/i.test(a.formula) ? a : apply(name, native[name](a, b), a, b));
    Math[name] = (...operands) => (traces(operands) ? operands.reduce(ofTwo) : native[name](...operands));
  }
  Math.hypot = (...sides) => (!traces(sides) ? native.hypot(...sides)
    : Math.sqrt(sides.reduce((sum, side) => calculate("+", sum, calculate("*", side, side)), 0)));

  const quantities = {};
  const quantity = (name, value) => (quantities[name] ??= new Traced(value, name));

  exports.conditions = () => conditions;

  return {
    calculate,
    first: (value) => value,
    negate: (value) => (isTraced(value) ? calculate("-", 0, value) : -value),

    compare(operator, a, b) {
      const value = operators[operator](plain(a), plain(b));
      return traces([a, b]) ? apply(operator.slice(0, 2), value, a, b).decide() : value;
    },

    // Adds to a counter, or subtracts. For the earlier frames, it takes the steps of all of them at once.
    step(operator, counter, amount) {
      if (phase !== "earlier" || !isNumeric(counter) || !isNumeric(amount)) return calculate(operator, counter, amount);
      const total = /\bdelta\b/.test(amount.formula) ? new Traced(+amount, amount.formula.replace(/\bdelta\b/g, "seconds"))
        : calculate("*", amount, quantity("frame", 1));
      return calculate(operator, counter, total);
    },

    inputOf(given) {
      ({ phase, decisions } = given);
      const input = {
        ...given,
        size: [quantity("width", given.size[0]), quantity("height", given.size[1])],
        media: given.media.map(([width, height], i) => [quantity("width" + i, width), quantity("height" + i, height)]),
        pointer: [quantity("pointerX", 100), quantity("pointerY", 200)],
        hasPointer: quantity("hasPointer", 1),
        isPressed: quantity("isPressed", 0),
      };
      if (phase === "start") return input;
      const [frame, seconds, delta] = [quantity("frame", 1), quantity("seconds", 1 / 60), quantity("delta", 1 / 60)];
      const now = phase === "frame" ? { frame, seconds } : { frame: calculate("-", frame, 1), seconds: calculate("-", seconds, delta) };
      return { ...input, ...now, secondsSinceLastFrame: delta, frameRate: calculate("/", 1, delta) };
    },
  };
})());
