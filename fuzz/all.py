"""Run every fuzzer, each under its caps on time and memory. Exits 1 if any finds something.

python fuzz/all.py [-max_total_time=60]
"""

import subprocess
import sys
from pathlib import Path


def main() -> None:
    failed = []
    for name in "socket_reader", "journal", "phh":
        script = Path(__file__).with_name(f"{name}.py")
        command = [sys.executable, script, "-verbosity=0", "-print_final_stats=1", *sys.argv[1:]]
        print(f"Fuzzing {name}", flush=True)
        if subprocess.run(command, check=False).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}. Give a fuzzer the file it saved to see that again.")


if __name__ == "__main__":
    main()
