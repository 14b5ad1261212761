"""What the other browser tests count as a fault in a page."""


def test_a_missing_file_is_a_fault_and_a_failed_dial_is_none_whatever_its_address(server, visitors):
    page = visitors.open(server.url)
    page.goto("/")
    dial = f"new WebSocket('{server.url.replace('http', 'ws')}/404')"
    page.route("**/dial.js", lambda route: route.fulfill(body=dial, content_type="text/javascript"))
    with page.expect_console_message(lambda message: "WebSocket connection" in message.text):
        page.add_script_tag(url="/dial.js")
    assert visitors.faults == []

    with page.expect_console_message(lambda message: "Failed to load" in message.text):
        page.evaluate("import('/missing.js').catch(() => {})")
    assert "/missing.js" in visitors.faults.pop()
