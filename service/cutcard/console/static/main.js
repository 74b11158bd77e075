// Starts the page that the address names, inside the frame that all pages share.

import { hasRole, isLocal, request, session, stillHere } from "./bridge/api.js";
import { connect, link } from "./bridge/link.js";
import { dealerPage } from "./pages/dealer/page.js";
import { pitPage } from "./pages/pit/page.js";
import { practicePage } from "./pages/practice/page.js";
import { recallPage } from "./pages/recall/page.js";
import { signInView } from "./pages/sign-in.js";
import { attempt, badge, button, empty, noticeView } from "./ui/controls.js";
import { dialogView, showDialog } from "./ui/dialog.js";
import { classes, drawWith, h, render } from "./ui/dom.js";
import { listenForKeys } from "./ui/keys.js";
import { languagePicker } from "./ui/language.js";
import { duration, enumWords, sentence } from "./wording/words.js";

const SIGN_OUT_WARNING_S = 120;

// A page is `{ view(), title?(), leave?() }`. `leave` runs before its user signs out.
const PAGES = [
  {
    path: "/dealer",
    name: "Dealer",
    suit: "♠",
    roles: ["DEALER", "SUPERVISOR"],
    start: dealerPage,
    about: "The felt, the one thing that is due, and each slip with its remedy.",
  },
  {
    path: "/pit",
    name: "Pit",
    suit: "♦",
    roles: ["SUPERVISOR", "AUDITOR"],
    start: pitPage,
    about: "Every table live, halted ones first, with all the rulings.",
  },
  {
    path: "/recall",
    name: "Recall",
    suit: "♣",
    roles: ["SUPERVISOR", "AUDITOR"],
    start: recallPage,
    about: "Any round card by card, with its arithmetic and its proof. Reports on return and slips.",
  },
  {
    path: "/practice",
    name: "Practice",
    suit: "♥",
    roles: ["GATEWAY", "DEALER"],
    start: practicePage,
    simulated: true,
    about: "Play a seat for play money, or take the dealer’s place and be told of each slip.",
  },
];

const openPages = () =>
  PAGES.filter((page) => hasRole(...page.roles) && (!page.simulated || session.caller.simulated));

const homeView = () =>
  h(
    "div.page.narrow",
    h("h1", "Where are you working?"),
    location.pathname !== "/" && h("p.problem", "✕ That page is not open to you on this service."),
    h(
      "div.doors",
      openPages().map((page) =>
        h(
          "a.door",
          { href: page.path },
          h("i", { "aria-hidden": "true" }, `${page.suit}\ufe0e`),
          h("h2", page.name),
          h("p", page.about),
        ),
      ),
    ),
    !openPages().length && empty("The console has no page for this token’s role."),
  );

async function signOut(page) {
  // Whatever the table says, the terminal must not stay signed in.
  await page.leave?.().catch(() => {});
  await request("DELETE", "/session", undefined, 5000).catch(() => {
    throw new Error("you are still signed in: the service does not answer");
  });
  location.reload();
}

function header(page) {
  const { name, role, simulated } = session.caller;
  return h(
    "header.top",
    h("a.brand", { href: "/" }, h("img", { src: "/static/mark.svg", alt: "" }), "cutcard"),
    h(
      "nav",
      { "aria-label": "Pages" },
      openPages().map(({ path, name }) =>
        h("a", { href: path, "aria-current": path === location.pathname && "page" }, name),
      ),
    ),
    session.caller.operator && badge("quiet", session.caller.operator),
    simulated && badge("quiet", "Simulated"),
    link.up ? badge("good", "Connected") : badge("warn", link.problem ? "Offline" : "Connecting"),
    languagePicker(),
    isLocal()
      ? h("p.who", h("b", "Local user"), h("small", "No token needed"))
      : [
          h("p.who", h("b", name), h("small", enumWords(role))),
          button("Sign out", () => attempt(() => signOut(page))),
        ],
  );
}

function warning() {
  if (link.problem) {
    return h(
      "p.strip.bad",
      { role: "alert" },
      h("b", "■ Connection lost. "),
      sentence(link.problem),
      " What you see may be out of date. Trying again…",
    );
  }
  const leaving = link.signOutInS !== null && link.signOutInS < SIGN_OUT_WARNING_S;
  return (
    leaving &&
    h(
      "p.strip.warn",
      { role: "status" },
      `▲ You will be signed out in ${duration(link.signOutInS * 1000)}. If the terminal was only idle, touch the screen to stay.`,
    )
  );
}

async function start() {
  try {
    Object.assign(session, await request("GET", "/session", undefined, 10_000));
  } catch (refusal) {
    render(
      document.body,
      h("p.strip.bad", { role: "alert" }, "■ ", sentence(refusal.message), " Trying again…"),
    );
    setTimeout(start, 1000);
    return;
  }
  if (!session.caller) {
    document.title = "Sign in · cutcard";
    drawWith(() => render(document.body, signInView()));
    return;
  }
  connect();
  const entry = openPages().find(({ path }) => path === location.pathname);
  const page = entry?.start(new URLSearchParams(location.search)) ?? { view: homeView };
  listenForKeys();
  for (const kind of ["pointerdown", "keydown", "wheel"])
    addEventListener(kind, stillHere, { passive: true });
  drawWith(() => {
    document.title = [page.title?.(), entry?.name, "cutcard"].filter(Boolean).join(" · ");
    render(document.body, [
      header(page),
      warning(),
      h(
        "main",
        { class: classes({ stale: link.problem }) },
        h("fieldset.whole", { disabled: !link.up }, page.view()),
      ),
      dialogView(),
      noticeView(),
    ]);
    showDialog();
  });
}

// A page brought back by the Back button may belong to someone who has since signed out.
addEventListener("pageshow", (event) => event.persisted && location.reload());
start();
