import signal
import subprocess
import sys

import requests


def test_it_serves_on_loopback_leaves_no_trace_of_a_text_and_stops_cleanly(tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("becuase\n")
    command = [sys.executable, "-m", "emendo", "serve", "--port", "0", "--threads", "1", "--words", words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            fields = {
                "language": "en",
                "text": "She go to school every day. I stayed at home becuase it was cold.",
            }
            matches = requests.get(f"{url}/v2/check", fields, timeout=60).json()["matches"]
            assert [match["replacements"] for match in matches] == [[{"value": "goes"}]]
            assert requests.get(f"{url}/v2/check", fields | {"data": "school"}, timeout=60).status_code == 400
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stdout.read() == f"LanguageTool clients:   {url}/v2\n"
    assert process.returncode == 0
    assert list(tmp_path.iterdir()) == [words]


def test_a_port_in_use_is_named(cli, server):
    run = cli("serve", "--port", server.port)
    assert run.returncode == 2
    assert (
        run.stderr.decode()
        == f"emendo: cannot listen on 127.0.0.1 port {server.port}: Address already in use\n"
    )
