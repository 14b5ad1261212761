// One table of no-limit Hold'em. It deals once it is full, and buys in again whoever is broke.
import { createHash, randomBytes, randomUUID } from "node:crypto";
import pokerTs from "poker-ts";

const BLINDS = { smallBlind: 50, bigBlind: 100 };
const BUY_IN = 10_000;
const ACTION_MS = 600_000;

export class Refusal extends Error {}

export class Table {
  constructor(code, seats, room, history) {
    this.code = code;
    this.room = room;
    this.history = history;
    this.engine = new pokerTs.Table(BLINDS, seats);
    this.players = Array(seats).fill(null);
    this.version = 0;
    this.hand = null;
    this.clock = null;
  }

  sit(seat, player) {
    if (this.players[seat] !== null) throw new Refusal("That seat is not free.");
    this.players[seat] = { ...player, bought: 0 };
    if (this.players.every(Boolean)) this.deal();
  }

  deal() {
    const { engine, players } = this;
    const stacks = engine.seats().map((held, seat) => {
      if (held) return held.totalChips;
      engine.sitDown(seat, BUY_IN);
      players[seat].bought += BUY_IN;
      return BUY_IN;
    });
    engine.startHand();
    // poker-ts shuffles with the system's generator, and has no public way to read the deck.
    const deck = Array.from(engine._table._deck, deckCardName).join("");
    const salt = randomBytes(16).toString("hex");
    this.hand = {
      id: randomUUID(),
      deck,
      salt,
      commitment: createHash("sha256").update(salt + deck).digest("hex"),
      stacks,
      cards: engine.holeCards().map((cards) => cards && cards.map(cardName)),
      folded: players.map(() => false),
      board: [],
      moves: [],
    };
    this.carryOn();
  }

  act(seat, { handId, turn, action, to }) {
    const { engine, hand } = this;
    if (hand?.id !== handId || hand.moves.length !== turn || engine.playerToAct() !== seat) {
      throw new Refusal("It is not your turn.");
    }
    const { actions, chipRange } = hand.legal;
    const move = action === "raise" && actions.includes("bet") ? "bet" : action;
    if (!actions.includes(move)) throw new Refusal(`You cannot ${action} now.`);
    if (action === "raise" && !(to >= chipRange.min && to <= chipRange.max)) {
      throw new Refusal(`Raise to between ${chipRange.min} and ${chipRange.max}.`);
    }
    clearTimeout(this.clock);
    engine.actionTaken(move, to);
    hand.folded[seat] = action === "fold";
    hand.moves.push({ seat, action, to, ts: Date.now() });
    this.carryOn();
  }

  carryOn() {
    const { engine, hand } = this;
    while (!engine.isBettingRoundInProgress()) {
      engine.endBettingRound();
      hand.board = engine.communityCards().map(cardName);
      if (engine.areBettingRoundsCompleted()) return this.finish();
    }
    hand.legal = engine.legalActions();
    this.clock = setTimeout(() => this.timeOut(), ACTION_MS);
    this.sendViews();
  }

  timeOut() {
    const { id, moves, legal } = this.hand;
    const action = legal.actions.includes("check") ? "check" : "fold";
    this.act(this.engine.playerToAct(), { handId: id, turn: moves.length, action });
  }

  sendViews() {
    const { engine, hand, players } = this;
    const toAct = engine.playerToAct();
    let pot = 0;
    const seats = engine.seats().map(({ stack, betSize }, seat) => {
      pot += hand.stacks[seat] - stack;
      return { name: players[seat].name, stack, bet: betSize, folded: hand.folded[seat] };
    });
    const version = ++this.version;
    const table = {
      handId: hand.id,
      commitment: hand.commitment,
      turn: hand.moves.length,
      button: engine.button(),
      board: hand.board,
      pot,
      seats,
      lastMove: hand.moves.at(-1),
      toAct,
      deadlineTs: Date.now() + ACTION_MS,
    };
    players.forEach(({ socket }, seat) => {
      const legal = seat === toAct ? hand.legal : undefined;
      socket.emit("state", { version, table, cards: hand.cards[seat], legal });
    });
  }

  finish() {
    const { engine, hand, players } = this;
    this.mendPots();
    engine.showdown();
    const stacks = engine.seats().map((held) => held?.totalChips ?? 0);
    const contested = hand.folded.filter((folded) => !folded).length > 1;
    this.room.emit("result", {
      handId: hand.id,
      lastMove: hand.moves.at(-1),
      board: hand.board,
      shown: hand.cards.map((cards, seat) => (contested && !hand.folded[seat] ? cards : null)),
      winners: engine.winners().map((pot) => pot.map(([seat, { ranking }]) => ({ seat, ranking }))),
      stacks,
      bought: players.map(({ bought }) => bought),
      salt: hand.salt,
      deck: hand.deck,
    });
    this.history.add(this.code, hand, players, stacks);
    this.deal();
  }

  // poker-ts 1.5 forgets who went all in on an earlier street, and leaves those who have folded
  // in side pots. What either wins is paid to nobody.
  mendPots() {
    const { _dealer: dealer, _handPlayers: dealtIn } = this.engine._table;
    dealer._players = dealtIn;
    for (const pot of dealer.pots()) {
      pot._eligiblePlayers = pot.eligiblePlayers().filter((seat) => !this.hand.folded[seat]);
    }
  }
}

const cardName = ({ rank, suit }) => rank + suit[0];
const deckCardName = ({ rank, suit }) => "23456789TJQKA"[rank] + "cdhs"[suit];
