from playwright.sync_api import expect

from agentkit.server.app import running


def test_the_docs_page_works_with_no_network(visit):
    with running() as url:
        page = visit(f"{url}/docs")
        page.get_by_text("/health").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text("not configured")
