"""Drives headless Chromium through its DevTools protocol, over a pair of pipes."""

import json
import os
import select
import shutil
import signal
import subprocess
import tempfile

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
PATIENCE_SECONDS = 120
OPTIONS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # the sandbox cannot start as root, or in most containers
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory()
        # Chromium reads commands from descriptor 3 and answers on 4.
        plumbing = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self.process = subprocess.Popen(
            [*plumbing, CHROMIUM, *OPTIONS, f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        self.unread = b""
        self.last_id = 0
        self.events = []
        self.tab = {}

    def close(self):
        self.process.stdin.close()  # which asks Chromium to quit
        try:
            self.process.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.process.stdout.close()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            if not select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError("Chromium does not answer")
            piece = self.process.stdout.read(1 << 16)
            if not piece:
                raise EOFError("Chromium has ended")
            self.unread += piece
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **parameters):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": parameters, **self.tab}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.last_id:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def events_named(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, width=1400):
        if not self.tab:
            target = self.call("Target.createTarget", url="about:blank")
            self.tab = self.call("Target.attachToTarget", **target, flatten=True)
            for domain in ("Page", "Network", "Log"):
                self.call(f"{domain}.enable")
            self.call("Page.setLifecycleEventsEnabled", enabled=True)
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        self.events.clear()
        loader = self.call("Page.navigate", url=path.as_uri())["loaderId"]
        while not any(
            (event["name"], event["loaderId"]) == ("load", loader)
            for event in self.events_named("Page.lifecycleEvent")
        ):
            self.receive()

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"]["description"])
        return answer["result"]["value"]

    def each(self, selector, expression):
        """The expression's value for each matching element `e`."""
        elements = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{elements}].map(e => {expression})")

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def requests(self):
        urls = [event["request"]["url"] for event in self.events_named("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith("data:")]

    def complaints(self):
        """Such as a malformed attribute, or a load that the page's own policy stopped."""
        return [event["entry"]["text"] for event in self.events_named("Log.entryAdded")]
