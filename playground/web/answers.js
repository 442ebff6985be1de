// The answers beside the script. A card that the newest run has not reached is marked as out of date.

import { button, download, fromTemplate } from "./dom.js";

/** `actions` has goTo(place) and fix(fix). */
export function answersIn(pane, actions) {
  let cards = []; // Each has its `node`, and the `card` that it shows.
  let reached = 0;
  let problemNodes = [];

  function cardNode(card) {
    const node = fromTemplate("card");
    node.classList.toggle("passage", !card.statement);
    node.querySelector(".statement").textContent = card.statement;
    node.querySelector(".body").innerHTML = card.html; // From render/html.py, which escapes the user's text.
    const buttons = card.downloads.map(({ name, text }) => button(`Download ${name}`, () => download(name, text)));
    node.querySelector(".downloads").append(...buttons);
    return node;
  }

  function show(card) {
    const old = cards[reached];
    const isSame = old?.card.html === card.html && old.card.statement === card.statement && !card.downloads.length;
    const node = isSame ? old.node : cardNode(card);
    if (!old) pane.append(node);
    else if (!isSame) old.node.replaceWith(node);
    node.classList.remove("stale", "dead");
    node.inert = false;
    node.querySelector(".statement").onclick = () => actions.goTo(card);
    cards[reached++] = { node, card };
  }

  function problemNode(problem) {
    const node = fromTemplate("problem");
    const [place, fix] = node.querySelectorAll("button");
    place.textContent = `Line ${problem.line}`;
    place.onclick = () => actions.goTo(problem);
    node.querySelector(".message").textContent = problem.message;
    node.querySelector(".hint").textContent = problem.fix ? "" : problem.hint;
    fix.hidden = !problem.fix;
    fix.querySelector("code").textContent = problem.fix?.text;
    fix.onclick = () => actions.fix(problem.fix);
    return node;
  }

  function replaceProblems(nodes) {
    problemNodes.forEach((node) => node.remove());
    problemNodes = nodes;
    if (reached) cards[reached - 1].node.after(...nodes);
    else pane.prepend(...nodes);
  }

  function outdate() {
    pane.ariaBusy = "true";
    for (const node of pane.children) node.classList.add("stale");
    for (const node of problemNodes) node.inert = true;
  }

  return {
    outdate,
    clear() {
      pane.replaceChildren();
      [cards, problemNodes, reached] = [[], [], 0];
    },
    begin() {
      reached = 0;
      outdate();
    },
    add: (list) => list.forEach(show),
    /** After a mistake the old answers below it keep their room, so that the pane does not jump while one types. */
    finish(problems, isWhole = !problems.length) {
      if (isWhole) cards.splice(reached).forEach(({ node }) => node.remove());
      for (const node of pane.querySelectorAll(".stale")) {
        node.classList.add("dead");
        node.inert = true;
      }
      replaceProblems(problems.map(problemNode));
      pane.ariaBusy = "false";
    },
    /** Bring into view the first mistake, or else the answer to the statement at this place. */
    reveal(place) {
      const own = cards.slice(0, reached).findLast(({ card }) => card.start <= place && place <= card.end + 1);
      const node = problemNodes[0] ?? own?.node;
      if (!node) return;
      const [box, view] = [node.getBoundingClientRect(), pane.getBoundingClientRect()];
      const isSeen = box.top >= view.top && Math.min(box.bottom, box.top + view.height / 2) <= view.bottom;
      if (!isSeen) pane.scrollTop += box.top - view.top - Math.max(0, view.height - box.height - 16);
    },
  };
}
