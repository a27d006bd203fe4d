import pytest

from emendo.server.access import Access

ALLOW = "access-control-allow-origin"


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8081", "127.0.0.1:1", "[::1]:8081"])
def test_loopback_names_are_answered(server, host):
    assert server.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/v2/check?language=en&text=Hi"])
@pytest.mark.parametrize("host", ["site.example", "localhost.site.example", "127.0.0.1.example:8081", "*"])
def test_a_foreign_host_is_refused(server, host, path):
    response = server.get(path, headers={"Host": host})
    assert response.status_code == 403
    assert response.text.startswith("Error: The Host header")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_may_link_to_the_page_but_not_check_texts(server, headers):
    response = server.check("Hi", headers)
    assert (response.status_code, response.headers.get(ALLOW)) == (403, None)
    assert "--allow-origin" in response.text
    assert server.get("/", headers=headers).status_code == 200


@pytest.mark.parametrize("origin", ["chrome-extension://abcdef", "moz-extension://0f3a-77c1"])
def test_browser_add_ons_need_no_setting(server, origin):
    response = server.check("Hi", {"Origin": origin, "Sec-Fetch-Site": "cross-site"})
    assert (response.status_code, response.headers[ALLOW]) == (200, origin)


def test_hosts_and_origins_can_be_let_in(start_server):
    server = start_server(access=Access(hosts=["grammar.example"], origins=["https://site.example"]))
    headers = {"Host": "grammar.example:443", "Origin": "https://site.example"}
    preflight = server.options("/v2/check", headers=headers | {"Access-Control-Request-Method": "POST"})
    for response in preflight, server.check("Hi", headers):
        assert (response.status_code, response.headers[ALLOW]) == (200, "https://site.example")
    assert server.check("Hi", headers | {"Origin": "https://other.example"}).status_code == 403


def test_answers_are_neither_cached_nor_sniffed(server):
    for response in server.check("Hi"), server.check("Hi", language="<script>"), server.get("/"):
        assert response.headers["cache-control"] == "no-store"
        assert response.headers["x-content-type-options"] == "nosniff"
        assert "default-src 'self'" in response.headers["content-security-policy"]
