from classroom.models import Classroom
from classroom.safety.actions.backlog import BACKLOG_JOB, finish_screening, screen_backlog
from classroom.safety.actions.flags import SCREEN_JOB
from classroom.safety.actions.mail import MAIL_JOB, mail_alerts
from classroom.safety.scrubbing import SCRUB_JOB, scrub
from classroom.safety.selectors import screened_models
from core.jobs import Lease, handler


@handler(SCREEN_JOB)
def screen_one_text(lease: Lease) -> None:
    rows = screened_models()[lease.payload["table"]]._default_manager
    if row := rows.filter(pk=lease.payload["row"]).first():
        finish_screening(row)


@handler(BACKLOG_JOB)
def screen_all_that_waits(_lease: Lease) -> None:
    screen_backlog()


@handler(MAIL_JOB)
def mail_unseen_alerts(lease: Lease) -> None:
    mail_alerts(Classroom.objects.get(pk=lease.payload["classroom"]))


@handler(SCRUB_JOB)
def scrub_database_files(_lease: Lease) -> None:
    scrub()
