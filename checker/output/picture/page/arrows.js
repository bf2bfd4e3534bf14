'use strict';
// The pointers and copies of a scene. Those that cross use the gap between the sides; the others go round the outside.

/** @typedef {{box: Box, card: HTMLElement, rows: HTMLElement[]}} Card */
/** @typedef {{x: number, y: number, outward: number}} Anchor `outward` is 1 on a right edge, and -1 on a left one. */

/** @param {Box} from @param {Box} to */
function leavesToTheRight(from, to) {
  return isOnDevice(from) === isOnDevice(to) ? isOnDevice(from) : !isOnDevice(from);
}

/** At the height of `part`, on an edge of `whole`.
 * @param {HTMLElement} stage @param {Element} whole @param {Element} part @param {boolean} isRight */
function anchorOf(stage, whole, part, isRight) {
  const origin = stage.getBoundingClientRect();
  const { left, right } = whole.getBoundingClientRect();
  const { top, height } = part.getBoundingClientRect();
  return { x: (isRight ? right : left) - origin.left, y: top + height / 2 - origin.top, outward: isRight ? 1 : -1 };
}

/** @param {string} classes @param {Anchor} from @param {Anchor} to @param {number} swing How far out a loop goes. */
function arrow(classes, from, to, swing) {
  const end = to.x + 7 * to.outward;
  const middle = (from.x + end) / 2;
  const outside = to.x + to.outward * swing;
  const turn = 5 * Math.sign(to.y - from.y);
  const run = 5 * to.outward;
  const loop = `H${outside - run}q${run} 0 ${run} ${turn}V${to.y - turn}q0 ${turn} ${-run} ${turn}`;
  const crossing = `C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}`;
  const curve = `M${from.x} ${from.y}${from.outward === to.outward ? loop : crossing}H${end}`;
  const head = `M${to.x} ${to.y}l${8 * to.outward} -4.5v9z`;
  return svg('g', { class: `arrow ${classes}` }, svg('path', { d: curve }), svg('path', { class: 'head', d: head }));
}

/** @param {HTMLElement} stage @param {Card[]} cards @param {Scene} scene */
function drawArrows(stage, cards, scene) {
  const canvas = svg('svg', { class: 'arrows', 'aria-hidden': 'true' });
  const margin = parseFloat(getComputedStyle(stage.children[0]).paddingLeft);
  const cardOf = (/** @type {string | undefined} */ id) => cards.find(({ box }) => box.id === id);
  /** @param {Card} card @param {Element} part @param {Card} other */
  const edgeOf = (card, part, other) => anchorOf(stage, card.card, part, leavesToTheRight(card.box, other.box));
  // Loops to neighbouring boxes run at different distances, so that they can be told apart.
  const swingFor = (/** @type {Card} */ { card }) =>
    margin * (0.5 + 0.14 * ([...(card.parentElement || stage).children].indexOf(card) % 4));
  for (const holder of cards) {
    holder.box.slots.forEach((slot, index) => {
      const target = cardOf(slot.to);
      if (!target) return;
      const row = holder.rows[index];
      const dot = row.children[2];
      const pointee = target.box.slots.findIndex((each) => target.box.kind === 'frame' && each.address === slot.value);
      const from = anchorOf(stage, dot, dot, leavesToTheRight(holder.box, target.box));
      const to = edgeOf(target, target.rows[pointee] || target.card.children[0], holder);
      const isStale = holder.box.isGhost || target.box.isFreed;
      const path = arrow(row.classList.contains('bad') ? 'bad' : isStale ? 'stale' : '', from, to, swingFor(target));
      for (const event of ['mouseenter', 'mouseleave']) {
        for (const end of [row, target.card]) {
          end.addEventListener(event, () => path.classList.toggle('followed', event === 'mouseenter'));
        }
      }
      canvas.append(path);
    });
  }
  const [source, destination] = [cardOf(scene.source), cardOf(scene.destination)];
  if (source && destination) {
    const from = edgeOf(source, source.card.children[1], destination);
    const to = edgeOf(destination, destination.card.children[1], source);
    canvas.prepend(arrow('copy', from, to, margin * 0.6));
    const x = from.outward === to.outward ? from.x + (margin / 2) * from.outward : (from.x + to.x) / 2;
    canvas.append(label('copy', x, (from.y + to.y) / 2 + 4, 'copy-label', 'middle'));
  }
  for (const touched of [source, destination]) if (touched) touched.card.classList.add('touched');
  stage.append(canvas);
}
