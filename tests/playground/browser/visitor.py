from playground.driving.chromium import link_to, settle

PLAIN = "test T: sensitivity=90% specificity=80%\npopulation P=10%\n"
ENDLESS = "sweep lower(ci(k of 2_000_000)), upper(ci(k of 3_000_000)) for k from 1 to 999_999 step 1"


class Visitor:
    """What a person does on the page. Most actions wait for the answers."""

    def __init__(self, page, address):
        self.page, self.address = page, address
        self.answers = page.locator("#answers")
        self.status = page.locator("#status")
        self.editor = page.get_by_role("textbox", name="Script")

    def open(self, script=None):
        self.page.goto(self.address if script is None else link_to(script, self.address))
        settle(self.page)
        return self

    def reload(self):
        self.page.reload()
        settle(self.page)

    def write(self, script):
        self.editor.focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(script)
        self.page.evaluate("new Promise(requestAnimationFrame)")  # By then the editor has seen the change.
        settle(self.page)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        self.page.get_by_role("button", name=name).click()

    def choose(self, label):
        self.page.get_by_role("combobox", name="Examples and your scripts").select_option(label=label)

    def download(self, name):
        with self.page.expect_download() as waiting:
            self.click(name)
        return waiting.value.suggested_filename, waiting.value.path().read_text("utf-8")

    def drop(self, name, data):
        files = self.page.evaluate_handle(
            """([name, bytes]) => {
              const files = new DataTransfer();
              files.items.add(new File([new Uint8Array(bytes)], name));
              return files;
            }""",
            [name, list(data)],
        )
        self.editor.dispatch_event("drop", {"dataTransfer": files})

    def number(self, text):
        return self.page.locator(".token-number").get_by_text(text, exact=True)

    def middle_of(self, text):
        box = self.number(text).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    @property
    def script(self):
        return "\n".join(self.page.locator(".cm-line").all_text_contents())
