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
import { say } from "./wording/say.js";
import { duration, sentence, term } from "./wording/words.js";

const SIGN_OUT_WARNING_S = 120;

// A page is `{ view(), title?(), leave?() }`. `leave` runs before its user signs out.
const PAGES = [
  {
    path: "/dealer",
    name: say("page-dealer"),
    about: say("page-dealer-about"),
    suit: "♠",
    roles: ["DEALER", "SUPERVISOR"],
    start: dealerPage,
  },
  {
    path: "/pit",
    name: say("page-pit"),
    about: say("page-pit-about"),
    suit: "♦",
    roles: ["SUPERVISOR", "AUDITOR"],
    start: pitPage,
  },
  {
    path: "/recall",
    name: say("page-recall"),
    about: say("page-recall-about"),
    suit: "♣",
    roles: ["SUPERVISOR", "AUDITOR"],
    start: recallPage,
  },
  {
    path: "/practice",
    name: say("page-practice"),
    about: say("page-practice-about"),
    suit: "♥",
    roles: ["GATEWAY", "DEALER"],
    start: practicePage,
    simulated: true,
  },
];

const openPages = () =>
  PAGES.filter((page) => hasRole(...page.roles) && (!page.simulated || session.caller.simulated));

const homeView = () =>
  h(
    "div.page.narrow",
    h("h1", say("home-title")),
    location.pathname !== "/" && h("p.problem", "✕ ", say("home-not-open")),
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
    !openPages().length && empty(say("home-no-page")),
  );

async function signOut(page) {
  // Whatever the table says, the terminal must not stay signed in.
  await page.leave?.().catch(() => {});
  await request("DELETE", "/session", undefined, 5000).catch(() => {
    throw new Error(say("sign-out-failed"));
  });
  location.reload();
}

function linkBadge() {
  if (link.notRunning.size) return badge("bad", say("link-not-running", { count: link.notRunning.size }));
  if (link.up) return badge("good", say("link-connected"));
  return badge("warn", link.problem ? say("link-offline") : say("link-connecting"));
}

function header(page) {
  const { name, role, simulated } = session.caller;
  return h(
    "header.top",
    h("a.brand", { href: "/" }, h("img", { src: "/static/mark.svg", alt: "" }), "cutcard"),
    h(
      "nav",
      { "aria-label": say("pages") },
      openPages().map(({ path, name }) =>
        h("a", { href: path, "aria-current": path === location.pathname && "page" }, name),
      ),
    ),
    session.caller.operator && badge("quiet", session.caller.operator),
    simulated && badge("quiet", say("simulated")),
    linkBadge(),
    languagePicker(),
    isLocal()
      ? h("p.who", h("b", say("local-user")), h("small", say("local-no-token")))
      : [
          h("p.who", h("b", name), h("small", term(role))),
          button(say("sign-out"), () => attempt(() => signOut(page))),
        ],
  );
}

function warning() {
  if (link.problem) {
    return h(
      "p.strip.bad",
      { role: "alert" },
      h("b", `■ ${say("link-lost")} `),
      sentence(link.problem),
      ` ${say("link-out-of-date")} ${say("link-trying")}`,
    );
  }
  const leaving = link.signOutInS !== null && link.signOutInS < SIGN_OUT_WARNING_S;
  return (
    leaving &&
    h(
      "p.strip.warn",
      { role: "status" },
      "▲ ",
      say("sign-out-soon", { time: duration(link.signOutInS * 1000) }),
    )
  );
}

async function start() {
  try {
    Object.assign(session, await request("GET", "/session", undefined, 10_000));
  } catch (refusal) {
    render(
      document.body,
      h("p.strip.bad", { role: "alert" }, "■ ", sentence(refusal.message), " ", say("link-trying")),
    );
    setTimeout(start, 1000);
    return;
  }
  if (!session.caller) {
    document.title = `${say("sign-in")} · cutcard`;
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
