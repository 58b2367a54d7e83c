from django.contrib import admin

from sources.admin.candidates import CandidateAdmin
from sources.admin.sources import SourceAdmin
from sources.models import Candidate, Source

admin.site.register(Source, SourceAdmin)
admin.site.register(Candidate, CandidateAdmin)
