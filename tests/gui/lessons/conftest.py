import pytest

from tests.gui.lessons.student import Student
from tests.scenes import named


@pytest.fixture
def study(drive):
    """Opens a lesson in the smallest window. The test must see it through to its end."""
    students = []

    def begin(source):
        students.append(Student(drive(named("blobs", "knn"), size=(1280, 720)), source))
        return students[-1]

    yield begin
    assert not any(student.lessons.steps for student in students), "some steps were not played"
