//! Checks the text of a source file against the last render of its unit, without rendering again.

use super::check::CheckedObject;
use super::file::{File, Object};
use super::fixable::made_from;
use super::unit::Unit;
use crate::bundle::name_of;
use crate::judge::Context;
use crate::manifest::objects::Role;
use crate::resource::ObjectName;

impl Unit {
    /// Returns the name under which the unit applies an object of a source file, which may have been edited since.
    pub fn name_when_applied(&self, source: &str, object: &Object) -> ObjectName {
        self.rendered_name(source, object).unwrap_or_else(|| self.applied_name(&object.name))
    }

    /// Checks the objects of a source as they are written, under the names that the render gives them.
    ///
    /// A patch or a template holds no whole object, so nothing is returned for it.
    pub fn check_source(&self, source: &File, context: Context) -> Vec<CheckedObject> {
        let mut origins = self.parts.origins.iter().flat_map(|origins| &origins.of_objects).flatten();
        if !origins.any(|origin| origin.name == source.name && !origin.is_template()) {
            return Vec::new();
        }
        let mut checked = Vec::new();
        for (position, object) in source.objects().iter().enumerate() {
            let name = self.name_when_applied(&source.name, object);
            checked.push(self.check_object_as(name, source, position, &source.file_object(object), context));
        }
        checked
    }

    fn rendered_name(&self, source: &str, object: &Object) -> Option<ObjectName> {
        let origins = self.parts.origins.as_ref()?;
        let saved = self.file_named(source)?;
        let output = self.parts.files.first()?;
        let of_role = |role: Role| saved.objects().iter().enumerate().filter(move |(_, saved)| saved.role == role);
        let same_name = of_role(object.role).find(|(_, saved)| saved.name == object.name);
        let (position, _) = same_name.or_else(|| of_role(object.role).next())?;
        let rendered = made_from(origins, output, saved, position).into_iter().next()?;
        Some(self.applied_name(&name_of(rendered.document.root())))
    }
}
