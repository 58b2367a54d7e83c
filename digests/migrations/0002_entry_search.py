from django.db import migrations

from radar_site.core.fulltext import create_index


class Migration(migrations.Migration):
    dependencies = [("digests", "0001_initial")]
    operations = [create_index("digests_entry", ("title", "summary"))]
