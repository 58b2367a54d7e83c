from django.db import migrations

from radar_site.core import fulltext


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]
    operations = [fulltext.create_index("sources_candidate", ["title", "summary"])]
