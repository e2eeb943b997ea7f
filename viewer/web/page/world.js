import { DEFAULTS, readQuery, readSettings } from "./settings.js";

const ORIGIN = { x: 0.5, y: 0.5, angle: NaN };

/** The cave that the core is in, kept as near to what was asked for as it can be. */
export class World {
  /** The last recipe that worked. */
  recipe;
  /** What stands between that recipe and what was asked for, by setting. */
  problems = {};
  /** The texts to start the panel with. */
  texts;
  #core;
  #wanted;

  constructor(core, query) {
    const link = readQuery(query);
    const defaults = readSettings(DEFAULTS, core).values;
    this.#core = core;
    this.#wanted = defaults;
    this.#enter(link.texts, ORIGIN);
    this.problems.link = link.problem;
    this.texts = { ...DEFAULTS, ...link.texts, connect: String(this.#wanted.connect) };
    if (!this.recipe) {
      core.enter(defaults, ORIGIN);
      this.recipe = defaults;
    }
  }

  /** Applies the good ones among some texts. */
  edit(texts) {
    this.#enter(texts, this.#core.pose);
  }

  /** Drops the complaints that no field of the panel can answer. */
  forgetLink() {
    for (const name of ["link", "angle"]) delete this.problems[name];
  }

  #enter(texts, pose) {
    const { values, problems } = readSettings(texts, this.#core);
    for (const name of Object.keys(values)) delete this.problems[name];
    Object.assign(this.problems, problems);
    const { x, y, angle, ...recipe } = { ...this.#wanted, ...pose, ...values };
    // After a jump the old direction might face a wall.
    const jumps = ("x" in values || "y" in values) && !("angle" in values);
    this.#wanted = recipe;
    try {
      this.#core.enter(recipe, { x, y, angle: jumps ? NaN : angle });
      this.recipe = recipe;
      delete this.problems.cave;
    } catch (error) {
      this.problems.cave = error.message;
    }
  }
}
