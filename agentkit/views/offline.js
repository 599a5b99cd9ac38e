// Steps through the frames in offline_player.html. A second branch, if there is one, is a fork.
{
  const part = (id) => document.getElementById(id);
  const { views, branches, forkedAt } = JSON.parse(part("frames").textContent);
  const isWholePage = part("player").parentElement === document.body;
  const traces = [...part("trace").children];
  let branch = 0, shown = 0, timer;
  const lastStep = () => branches[branch].steps.length - 1;

  function show(count) {
    const cards = [...traces[branch].querySelectorAll(".ak-card")];
    shown = Math.max(0, Math.min(count, lastStep()));
    traces.forEach((trace, number) => (trace.hidden = number !== branch));
    cards.forEach((card, number) => (card.hidden = number >= shown));
    for (const [id, view] of Object.entries(branches[branch].steps[shown])) {
      part(id).innerHTML = views[view];
    }
    part("count").textContent = shown + " / " + lastStep();
    part("fork").textContent = branches[branch].button;
    part("fork").hidden = branches.length === 1;
    part("fork").classList.toggle("ak-suggested", branch === 0 && shown >= forkedAt);
    scrollToStep(cards[shown - 1]);
  }
  function scrollToStep(card) {
    const position = scrollY;
    if (!card) part("source").scrollTop = 0;
    for (const lit of part("panes").querySelectorAll(".ak-lit, .ak-current")) {
      lit.scrollIntoView({ block: "center", inline: "nearest" });
    }
    card?.scrollIntoView({ block: "nearest" });
    // Only the panes scroll. But on a narrow screen, a page of its own must follow the trace.
    scrollTo(0, position);
    if (isWholePage) card?.scrollIntoView({ block: "nearest" });
  }
  const actions = {
    step: () => show(shown + 1),
    back: () => {
      if (shown === forkedAt) branch = 0; // the two branches share everything before this event
      show(shown - 1);
    },
    reset: () => {
      branch = 0;
      show(0);
    },
    fork: () => {
      branch = 1 - branch;
      show(forkedAt);
    },
    pause: () => {},
    play: () => {
      show(shown + 1);
      setTimer(shown < lastStep() && setTimeout(actions.play, 1000));
    },
  };
  function setTimer(next) {
    const hadFocus = [part("play"), part("pause")].includes(document.activeElement);
    clearTimeout(timer);
    timer = next;
    part("play").hidden = !!timer;
    part("pause").hidden = !timer;
    if (hadFocus) part(timer ? "pause" : "play").focus({ preventScroll: true });
  }
  function press(name) {
    setTimer(null);
    actions[name]();
  }
  for (const name in actions) {
    part(name).onclick = () => press(name);
    part(name).disabled = false; // on a slow network, the buttons are drawn before this script runs
  }
  // In a longer page, the keys work only on the buttons, so that they can still scroll that page.
  (isWholePage ? document : part("controls")).onkeydown = (event) => {
    const keys = { ArrowRight: "step", PageDown: "step", ArrowLeft: "back", PageUp: "back", r: "reset" };
    const name = event.key === "p" ? (timer ? "pause" : "play") : keys[event.key];
    if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    press(name);
  };
  show(0);
}
