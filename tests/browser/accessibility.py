from pathlib import Path

AXE = (Path(__file__).parent / "vendor" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")


def assert_accessible(*pages):
    """axe finds nothing serious or critical, and nothing sticks out past the screen's edge."""
    for page in pages:
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE)
        violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(result => result.violations)")
        findings = [
            (violation["id"], node["html"][:200])
            for violation in violations
            for node in violation["nodes"]
            if violation["impact"] in {"serious", "critical"}
        ]
        assert findings == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
