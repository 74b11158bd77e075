"""A console on a real service, and a browser that records what it is sent."""

import asyncio
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Error, expect

from cutcard import launch
from cutcard.text import host_port
from tests.rig import rig


def console_for(service):
    return launch.console_for(service, "127.0.0.1:0")


@asynccontextmanager
async def studio(directory, **config):
    """A rig with `.console` and `.url`."""
    async with rig(directory, **config) as r, console_for(r.service) as r.console:
        r.url = r.console.url
        yield r


class Terminal:
    """One browser profile. `faults` are script errors, missing sentences and breaches of its policy."""

    def __init__(self, context):
        self.context = context
        self.faults = []
        self._frames = []
        self._bodies = []
        context.on("weberror", lambda error: self.faults.append(error.error.stack))
        context.on("console", self._logged)
        context.on("response", self._answered)

    def _logged(self, message):
        if "Content Security Policy" in message.text or message.text.startswith("Wording:"):
            self.faults.append(message.text)

    def _answered(self, response):
        async def body():
            with suppress(Error):  # The page has moved on without reading it.
                return await response.text()
            return ""

        if response.request.resource_type == "fetch":
            self._bodies.append(asyncio.create_task(body()))

    async def open(self, url):
        page = await self.context.new_page()
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda text: self._frames.append(text))
        )
        await page.goto(url)
        return page

    async def received(self):
        """Every frame and every answer so far."""
        return [*self._frames, *await asyncio.gather(*self._bodies)]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def headline(page, text):
    await expect(page.locator(".prompt h1")).to_contain_text(text)


async def sign_in(page, token):
    await page.get_by_label("Scan your badge").fill(token)
    await page.keyboard.press("Enter")
    await expect(page.locator(".top")).to_contain_text("Connected")


async def preview(page, ruling, choices=None, *, reason="Seen on video", supervisor="Supervisor 1"):
    """Opens a ruling's form, fills it in and asks for its effect. Gives the form."""
    await button(page, ruling).click()
    form = page.get_by_role("dialog")
    for label, value in (choices or {}).items():
        control = form.get_by_label(label)
        is_list = await control.evaluate("control => control.tagName") == "SELECT"
        await (control.select_option(value) if is_list else control.fill(value))
    await form.get_by_label("Reason").fill(reason)
    if supervisor:
        await form.get_by_label("Supervisor’s name").fill(supervisor)
    await button(form, "Preview").click()
    await expect(form.locator(".effect, .problem")).to_be_visible()
    return form


async def rule(page, ruling, choices=None, *, then="Confirm", **who):
    form = await preview(page, ruling, choices, **who)
    assert await form.locator(".problem").all_inner_texts() == []
    await button(form, then).click()
    await expect(form).to_be_hidden()


@asynccontextmanager
async def cable(url):
    """A network between the browser and the console. Gives its URL, and an event to clear for silence."""
    carrying = asyncio.Event()
    carrying.set()
    tasks = []

    async def carry(source, sink):
        try:
            with suppress(OSError):
                while data := await source.read(65536):
                    await carrying.wait()
                    sink.write(data)
        finally:
            sink.close()

    async def accept(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(*host_port(url.removeprefix("http://")))
        tasks.extend(map(asyncio.create_task, (carry(reader, far_writer), carry(far_reader, writer))))

    server = await asyncio.start_server(accept, "127.0.0.1", 0)
    try:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", carrying
    finally:
        server.close()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
