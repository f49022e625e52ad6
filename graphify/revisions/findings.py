from graphify.check.findings import Finding as Finding
from graphify.check.findings import new_findings as new_findings
