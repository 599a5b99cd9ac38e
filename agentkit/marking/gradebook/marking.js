// Save each mark and comment as it is typed, and show whether that worked.
const TYPING_PAUSE = 400; // milliseconds
const RETRY_PAUSE = 2000;
const banner = document.querySelector("#unsaved");
const unsaved = new Set(); // the fields whose text the server does not have yet
const problems = new Map(); // for some of those fields, the reason
const timers = new Map();
let queue = Promise.resolve(); // One request at a time, so that no older text arrives last.

function saveSoon(field, pause) {
  unsaved.add(field);
  clearTimeout(timers.get(field));
  timers.set(field, setTimeout(() => (queue = queue.then(() => save(field))), pause));
  show(field.form);
}

async function save(field) {
  const { form, name, value } = field;
  try {
    const response = await fetch(location.pathname, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...form.dataset, field: name, text: value }),
      signal: AbortSignal.timeout(30000),
    });
    const { problem, isWaiting } = await response.json();
    if (response.ok) {
      problems.delete(field);
      if (field.value === value) unsaved.delete(field);
      if (!isWaiting) form.parentNode.querySelector("[role=alert]")?.remove();
      form.parentNode.className = isWaiting ? "answer waiting" : "answer passed";
    } else {
      problems.set(field, problem ?? banner.dataset.unreachable);
    }
    if (response.status >= 500) saveSoon(field, RETRY_PAUSE);
  } catch {
    problems.set(field, banner.dataset.unreachable);
    saveSoon(field, RETRY_PAUSE);
  }
  show(form);
}

function show(form) {
  const fields = [form.elements.mark, form.elements.comment];
  const problem = fields.map((field) => problems.get(field)).find(Boolean);
  const state = problem ? "failed" : fields.some((field) => unsaved.has(field)) ? "saving" : "saved";
  const output = form.querySelector("output");
  output.className = state;
  output.textContent = problem ?? banner.dataset[state];
  banner.hidden = problems.size === 0;
}

document.addEventListener("input", (event) => saveSoon(event.target, TYPING_PAUSE));

// Enter saves a mark, and goes on to the next answer.
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const forms = [...document.forms];
  saveSoon(event.target.elements.mark, 0);
  forms[forms.indexOf(event.target) + 1]?.elements.mark.select();
});

window.addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});
