import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("server", "0001_initial"),)

    operations = (
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("receipt", models.CharField(max_length=32, unique=True)),
                ("received", models.DateTimeField()),
                ("player", models.IntegerField(null=True)),
                ("trial", models.TextField(default="")),
                ("rival", models.IntegerField()),
                ("games", models.IntegerField()),
                ("results", models.JSONField(default=list)),
                ("status", models.CharField(db_index=True, default="open", max_length=16)),
                ("problem", models.JSONField(null=True)),
                ("size", models.BigIntegerField(null=True)),
                (
                    "account",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="server.account"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                ("browser", models.CharField(max_length=64)),
                ("file_name", models.TextField()),
                ("text", models.TextField()),
                ("saved", models.DateTimeField()),
                (
                    "account",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="server.account"),
                ),
            ],
        ),
        migrations.AddField(model_name="upload", name="line", field=models.IntegerField(null=True)),
        migrations.AddField(model_name="account", name="members", field=models.TextField(default="")),
        migrations.AddField(model_name="account", name="contact", field=models.TextField(default="")),
        migrations.AddField(
            model_name="account", name="accepted_rules", field=models.DateTimeField(null=True)
        ),
        migrations.AddField(
            model_name="upload", name="file_sha256", field=models.CharField(default="", max_length=64)
        ),
    )
