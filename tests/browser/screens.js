// Screens that are hard to lay out, as the kiosk would send them.

const line = (item, price, stage, ...options) => ({
  item,
  quantity: 1,
  price,
  stage,
  can_change: stage !== "served",
  clashes: item === "tomato soup" ? ["celery in the tomato soup"] : [],
  options: options.map((name) => ({ name, amount: "normal" })),
});
const options = (...texts) => texts.map((text) => ({ text, places: text.startsWith("Yes") }));

const screen = (view, rest = {}) => ({
  title: "The Corner Table",
  place: "Table 4",
  listening: "ready",
  press_to_talk: false,
  volume: 2,
  robot_progress: null,
  hold_confirmed: true,
  health: { microphone: "ok", speaker: "ok", broker: "ok", robot: "simulated", kitchen: "simulated" },
  ...rest,
  view: {
    ...{ visit: "v", started: true, ended: false, said: [], heard: null, turn: 1, options: [], proceeds_in_ms: null },
    ...{ struggling: false, order: [], total: 0, currency: "USD", number: null, name: null, takeaway: null },
    ...{ allergies: [], notes: [], robot: null, held: false, staff_called: false, removals: [], can_clear: true },
    ...{
      fields: [],
      diners: [],
      tax: 0,
      paid: 0,
      due: view.total ?? 0,
      shares: [],
      most_of_one: 20,
      wants_name: false,
    },
    ...view,
  },
});

const items = ["starters", "mains", "drinks"].flatMap((group) =>
  ["tomato soup", "grilled salmon with lemon butter", "<b>pie</b>", "iced tea"].map((name, index) => ({
    name,
    slug: "dish",
    group,
    price: 450 + index * 400,
    description: index % 2 ? "Made this morning, with bread from the bakery next door" : "",
    allergens: [["celery", "milk"], ["fish"], null, []][index],
    available: index !== 2,
    ...{ diets: index === 3 ? ["vegan"] : [], served: null, comes_with: [], parts: [], upcharge: index * 25 },
  })),
);

const usual = { slug: "dish", description: "", allergens: [], available: true, diets: [], served: null, upcharge: 0 };
items.push(
  { ...usual, name: "Cheeseburger", group: "grill", price: 650, comes_with: ["pickles", "mustard"], parts: [] },
  {
    ...{ ...usual, name: "#4 Cheeseburger feast", group: "meals", price: 990, comes_with: [] },
    parts: [
      { group: null, usual: "Cheeseburger" },
      { group: "drinks", usual: null },
    ],
  },
  {
    ...usual,
    name: "kippers",
    group: "meals",
    comes_with: [],
    parts: [],
    available: false,
    served: "from 6 am to 11 am",
    price: 5,
  },
);

const choices = (group, pick, ...names) =>
  names.map((name, at) => ({
    name,
    group,
    pick,
    price: 50 * at,
    allergens: ["oats"],
    available: at !== 2,
    items: group === "toppings" ? [] : [0, 1],
    groups: group === "toppings" ? ["grill"] : [],
  }));

export const menu = {
  allergens: "peanuts,tree nuts,milk,eggs,gluten,soy,sesame,fish,shellfish,molluscs,celery,mustard,lupin".split(","),
  items,
  options: [
    ...choices("milk", { least: 0, most: 1 }, "oat milk", "soy milk", "almond milk"),
    ...choices("size", { least: 1, most: 1 }, "small", "large"),
    ...choices("toppings", { least: 0, most: 4 }, "pickles", "mustard", "relish", "bacon"),
  ],
};

const long = (milk) =>
  `Two large iced lattes with ${milk} milk and extra vanilla, and one small decaf cappuccino with no foam, please.`;

export const screens = {
  inviting: screen({
    started: false,
    can_clear: false,
    said: ["Welcome. Just say what you would like."],
    options: options("Hello.", "A table for two, please.", "What do you recommend?"),
  }),
  sure: screen(
    {
      said: ["Your soup is on its way. What would you like to follow?"],
      heard: "I'll have the salmon and an iced tea",
      proceeds_in_ms: 1500,
      options: options(
        "The grilled salmon and an iced tea, please.",
        "The grilled salmon and a hot tea, please.",
        "The grilled salmon, please.",
        "What is in the grilled salmon?",
        "What do you recommend?",
        "The bill, please.",
      ),
      order: [line("lemonade", 350, "served", "no ice"), line("tomato soup", 650, "ordered")],
      removals: [line("lasagne", 1200, "ordered")],
      total: 1000,
      robot: "bringing your tomato soup",
    },
    { robot_progress: "running" },
  ),
  crowded: screen(
    {
      said: [`So that is: ${long("oat")}`, `And also: ${long("soy")}`, "I have noted a peanut allergy. Is that right?"],
      heard: long("<i>oat</i>"),
      options: options(`Yes. ${long("oat")}`, ...["soy", "almond", "whole", "skimmed", "no"].map(long)),
      order: Array.from({ length: 12 }, (_, at) =>
        line("iced latte", 12550, at < 9 ? "ordered" : null, "large", "oat milk"),
      ),
      ...{ total: 150600, number: 128, name: "Maximiliana", takeaway: true, allergies: ["peanuts", "sesame"] },
      ...{ notes: ["Cups with lids"], robot: "bringing two iced lattes", staff_called: true },
    },
    {
      press_to_talk: true,
      health: { microphone: "ok", speaker: "absent", broker: "away", robot: "away", kitchen: "away" },
    },
  ),
  unpriced: screen(
    {
      said: ["The lift is stuck. Shall I look for another way up?"],
      options: options("Yes, go and look.", "Wait here.", "Follow me.", "What can you see?"),
      total: null,
      robot: "crossing the laboratory",
    },
    { listening: "off", health: { microphone: "absent", speaker: "absent", robot: "simulated", kitchen: "absent" } },
  ),
  reception: screen({
    said: ["So, Wilhelmina Featherstonehaugh to see Engineering at 2:30 pm. Have I got that right?"],
    options: options("Yes.", "No."),
    fields: Object.entries({
      Visitor: "Wilhelmina Featherstonehaugh",
      Time: "2:30 pm",
      "Reason for the visit": "<b>The lift</b> has been stuck on the third floor since Monday",
    }).map(([label, value]) => ({ label, value })),
    ...{ total: null, has_no_menu: true, is_service: true, robot: "sign in" },
  }),
  meal: screen({
    said: ["What name for the order?"],
    options: options("No name, thanks.", "To go.", "For here.", "Thank you.", "Goodbye."),
    order: [
      line("Cheeseburger", 650, "ordered"),
      {
        ...line("#4 Cheeseburger feast", 1090, "ordered"),
        parts: [
          { item: "Cheeseburger", quantity: 1, options: [{ name: "bacon", amount: "normal", count: 2 }] },
          line("iced tea"),
        ],
        ...{ notes: ["cut in half"], diner: "daughter" },
      },
    ],
    ...{
      wants_name: true,
      total: 1884,
      tax: 144,
      allergies: ["eggs"],
      diners: [{ name: "daughter", allergies: ["eggs"] }],
    },
  }),
  split: screen({
    said: ["Thank you. That leaves $12.56."],
    order: [{ ...line("fish pie", 1884, "served"), free: 0, paid: false }],
    ...{ total: 1884, paid: 628, due: 1256 },
    shares: [true, false, false].map((paid) => ({ diner: null, items: [], amount: 628, paid })),
  }),
  struggling: screen({ said: ["Sorry?"], struggling: true }),
  leaving: screen({ said: ["Are you still there?"], ending_soon: true }),
  unconfirmed: screen({ held: true }, { hold_confirmed: false }),
  held: screen({ held: true }),
};

const speaking = { ...screens.sure, listening: "speaking" };

/** Screens that the guest's own taps lead to. */
export const tapped = {
  dish: [screens.sure, "#open-menu", ".dish", ".choice"],
  line: [screens.sure, ".line:enabled"],
  keyboard: [screens.sure, "#words", "#keys button"],
  parts: [screens.meal, "#lines li:last-child .line"],
  naming: [screens.meal, ".option:has-text('Type your name')", "#keys button"],
  "larger meal": [screens.meal, "#open-comfort", "#sizes :text('Larger')", "#close-comfort"],
  allergies: [screens.crowded, "#open-menu", "#open-allergies"],
  clearing: [screens.unpriced, "#next-guest"],
  captioned: [speaking, "#open-menu"],
  comfort: [speaking, "#open-comfort"],
  larger: [screens.crowded, "#open-comfort", "#sizes :text('Larger')", "#close-comfort"],
  "larger dishes": [screens.sure, "#open-comfort", "#sizes :text('Larger')", "#open-menu"],
};
