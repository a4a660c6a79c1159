"""Headless Chromium, used as a reader would use it."""

import json
import os
import shutil
from xml.etree import ElementTree

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait


class Browser:
    def __init__(self, downloads):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.ignore_local_proxy_environment_variables()
        for flag in [
            "--headless=new",
            "--window-size=1200,2600",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # where a test serves the page of `watch`
            *(["--no-sandbox"] if os.geteuid() == 0 else []),  # Chromium does not start as root without it
        ]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.downloads = downloads
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
        )
        self.driver.get("about:blank")
        self.complaints()

    def open(self, path):
        self.driver.get(path.as_uri())

    def complaints(self):
        """Since the last call: console messages, and requests for anything but a page itself."""
        found = [entry["message"] for entry in self.driver.get_log("browser")]
        for entry in self.driver.get_log("performance"):
            event = json.loads(entry["message"])["message"]
            if event["method"] == "Network.requestWillBeSent":
                url = event["params"]["request"]["url"]
                is_page = url.startswith("file:") and event["params"]["type"] == "Document"
                if not is_page and not url.startswith(("data:", "blob:")):
                    found.append(f"request for {url}")
        return found

    def wait_until(self, condition):
        return WebDriverWait(self.driver, 30, poll_frequency=0.05).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
        return self.driver.execute_script(script, selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def rows(self, table):
        """The rows on the table's present page, each a dict by heading."""
        headings, cells = self.texts(f"{table} th"), self.texts(f"{table} td")
        starts = range(0, len(cells), len(headings))
        return [dict(zip(headings, cells[start:], strict=False)) for start in starts]

    def press(self, within, text):
        self.one(within).find_element(By.XPATH, f".//*[self::button or self::label][.='{text}']").click()

    def pick(self, within, text):
        """Chooses from whichever menu offers `text`."""
        Select(self.one(within).find_element(By.XPATH, f".//select[option='{text}']")).select_by_visible_text(text)

    def save(self, figure):
        """Presses a figure's button, and parses the file that it gives."""
        self.press(figure, "Save SVG")
        [path] = self.wait_until(lambda: [each for each in self.downloads.glob("*.svg") if each.stat().st_size > 0])
        picture = ElementTree.parse(path).getroot()
        path.unlink()
        return picture


def of_class(picture, name):
    return [node for node in picture.iter() if name in node.get("class", "").split()]


def axis_titles(picture):
    return {node.text for node in of_class(picture, "axis-title")}


def number(text):
    return float(text.replace(",", "").replace("−", "-"))
